"""A class of three groups in Japanese, from its roster to its marks, against the real server."""

import csv
import io
import re

from browsing import MARKS, api, chromium, downloaded, inspect, played, press, visit
from media import opening
from playwright.sync_api import expect

pytestmark = MARKS
ROSTER = "\r\n".join(
    [
        "2年B組,,",
        "番号,氏名,班",
        "1,田中 花子,1",
        "2,佐藤 健,1",
        "3,髙橋 翼,2",
        "4,伊藤 愛,2",
        "5,渡辺 陸,3",
        "6,山本 葵,3",
        "7,中村 蓮,3",
    ]
)
TYPED = """話者1：渡辺です。屋上は何に使うのがいいと思いますか。
話者2：山本と申します。畑がいいと思います。理科の授業で使えるし、給食にも出せるからです。
話者1：なるほど。では、水やりは当番制にして、畑を作ることにしましょう。"""


def test_a_class_from_roster_to_marks(server, tmp_path):
    (tmp_path / "3班.txt").write_text(TYPED, "utf-8")
    with (
        chromium(opening("ja", 6)[0], tmp_path) as browser,
        visit(browser, f"{server.address}/#token={server.token}&classes", "ja-JP") as page,
    ):
        page.get_by_label("授業名").fill("2年B組")
        page.get_by_label("テーマ").fill("学校の屋上の使い方")
        page.get_by_label("制限時間").fill("15")
        page.get_by_label("言語").select_option("ja")
        page.get_by_label("試験モード").check()
        page.get_by_label("CSV ファイルを選ぶ").set_input_files(
            {"name": "名簿.csv", "mimeType": "text/csv", "buffer": ROSTER.encode("cp932")}
        )
        expect(page.locator("#groups h3")).to_have_text(["1班", "2班", "3班"])
        inspect(page, "class-setup")
        press(page, "授業を作成")
        press(page, "スマホで参加")
        expect(page.get_by_role("dialog")).to_contain_text("giron serve --https")
        links = [page.get_by_role("textbox", name=f"{n}班").input_value() for n in (1, 2, 3)]
        inspect(page, "class-codes")
        press(page, "閉じる")
        groups = [page.get_by_role("region", name=f"{n}班") for n in (1, 2, 3)]

        token, own, other = (
            re.search(f"{name}=([^&]+)", links[n])[1] for name, n in (("token", 0), ("meeting", 0), ("meeting", 1))
        )

        received = []
        with visit(browser, links[0], "ja-JP", received) as phone:
            phone.get_by_label("全員に伝え").check()
            inspect(phone, "phone-join")
            press(phone, "準備完了")
            expect(groups[0]).to_contain_text("参加済み")
            press(page, "一斉に開始")
            expect(phone.locator("#state")).to_contain_text("録音中")
            expect(groups[1].get_by_role("alert")).to_contain_text("録音が始まっていません")
            press(groups[1], "このパソコンのマイクを使う")
            page.get_by_label("全員に伝え").check()
            press(page, "準備完了")
            expect(groups[1].get_by_role("alert")).to_have_count(0)
            expect(groups[0].locator(".score")).to_be_visible()
            page.keyboard.press("1")
            groups[1].get_by_role("button", name="メモ: 伊藤 愛").hover()  # The keyboard moves later, and so it counts.
            groups[0].get_by_role("button", name="メモ: 田中 花子").press("n")
            page.get_by_role("textbox", name="メモ: 1班 · 田中 花子").fill("よい司会")
            expect(page.locator("#notes li")).to_have_count(2)
            inspect(page, "class-watch")
            inspect(phone, "phone-exam")
            press(page, "一斉に終了")
            press(page.get_by_role("dialog"), "一斉に終了")
            expect(phone.locator("#state")).to_have_text("終了しました")
            assert any('"ack"' in frame for frame in received)
            assert not re.search(r"effectiveness|utterance|segment|turns|cue|words", "".join(received))
            expect(phone.locator(".score, .shares, .utterance")).to_have_count(0)

            with api(server, token) as client:
                paths = [
                    f"meetings/{other}",
                    f"meetings/{other}/summary",
                    "classes",
                    f"meetings/{own}/export?format=json",
                ]
                assert [client.get(path).status_code for path in paths] == [403] * 4
                assert client.get(f"meetings/{own}").json()["segments"] == []
            phone.goto(f"{server.address}/#meeting={other}")
            expect(phone.get_by_text("このリンクで開けるのは、その討論だけです")).to_be_visible()

        page.get_by_label("ボイスメモを取り込む").set_input_files(tmp_path / "3班.txt")
        press(page, "アップロード")
        for group in groups:
            expect(group).to_contain_text("終了しました")
        page.get_by_role("link", name="評価する").click()
        with api(server) as client:
            heard = client.get(f"meetings/{own}").json()["utterances"]
        voice = next(u["speaker"] for u in heard if u["role"] != "other")
        naming = page.locator(".voice", has_text=f"{voice} は誰の声ですか")
        naming.get_by_role("combobox").select_option("田中 花子")
        press(naming, "決定")
        page.locator(".columns .quote").first.click()
        assert played(page) > 0.25
        for criterion, mark in (("協調性", 4), ("リーダーシップ", 5), ("論理性", 3), ("積極性", 4)):
            page.get_by_role("group", name=criterion).get_by_label(str(mark)).check()
        page.get_by_label("コメント").fill("話をよくまとめました。")
        inspect(page, "class-assess")
        page.get_by_role("button", name="山本 葵").click()
        expect(page.locator(".person")).to_contain_text("山本 葵")
        expect(page.locator(".columns")).to_contain_text("畑がいいと思います")
        page.get_by_role("group", name="協調性").get_by_label("2").check()
        page.get_by_label("コメント").fill("理由が明確です。")
        sheet = downloaded(page, "この人のシート")
        assert "2 / 5" in sheet and "理由が明確です。" in sheet and not re.search("4 / 5|田中|まとめました", sheet)

        rows = {row["氏名"]: row for row in csv.DictReader(io.StringIO(downloaded(page, "評価一覧（CSV）")))}
        assert len(rows) == 7 and (rows["田中 花子"]["合計"], rows["山本 葵"]["協調性 (/5)"]) == ("16", "2")
        assert "よい司会" in rows["田中 花子"]["メモ"] and rows["渡辺 陸"]["発言回数"] == "2"
        assert (rows["中村 蓮"]["発言回数"], rows["中村 蓮"]["発言の割合 (%)"]) == ("0", "0")
        (tmp_path / "sheets.html").write_text(downloaded(page, "全員のシート"), "utf-8")
        with visit(browser, (tmp_path / "sheets.html").as_uri()) as sheets:
            inspect(sheets, "sheets")
            runs_over = sheets.locator(".sheet").first.locator("li").count() > 8  # A slow machine records for longer.
            assert 7 <= len(re.findall(rb"/Type /Page\b", sheets.pdf())) <= 7 + runs_over
        with visit(browser, f"{server.address}/trust.html", "ja-JP") as helped:
            expect(helped.get_by_role("link", name="証明書をダウンロード")).to_be_visible()
            inspect(helped, "trust")
