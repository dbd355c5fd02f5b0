"""Rosters, marks and the certificate. The page's tests run a whole class."""

import csv
import io
import ssl
from ipaddress import ip_address

import pytest
from cryptography import x509
from cryptography.x509.verification import PolicyBuilder, Store, VerificationError
from fastapi.testclient import TestClient
from giron.server import certificates
from giron.server.certificates import issue
from serving import app_on, bearer, eventually, uploaded

PEOPLE = [("1班", "田中 花子", "01"), ("1班", "佐藤 健", "02"), ("2班", "髙橋 翼", "03")]
TALK = "田中 花子：制服は必要だと思いますか。\n佐藤健：朝迷わなくて済むので必要だと思います。\n誰か：私は反対です。"


@pytest.mark.parametrize(
    "roster",
    [
        "番号,氏名,班\r\n01,田中 花子,1\r\n02,佐藤 健,1\r\n03,髙橋 翼,2\r\n".encode("cp932"),
        "2年B組 名簿,,,\n\n班,姓,名,出席番号\n1班,田中,花子,01\n,佐藤,健,02\n,,,\n2班,髙橋,翼,03".encode("utf-8-sig"),
        "ID\tNAME\tEmail\tGroup\n01\t田中　花子\ta\t1\n02\t佐藤 健\tb\t1\n03\t髙橋 翼\tc\t2".encode("utf-16"),
        "1班\n01 田中 花子\n02\t佐藤 健\n\n2班：\n03. 髙橋 翼".encode(),
        "01,田中 花子,1班\n02,佐藤 健,1班\n03,髙橋 翼,2班".encode(),
    ],
    ids=["excel", "title", "unicode", "typed", "headless"],
)
def test_a_roster_reads_the_same_however_it_is_saved(client, roster):
    answer = client.post("/v1/rosters?language=ja", content=roster)
    groups = (
        client.post(f"{answer.url}&encoding=cp932", content=roster) if answer.status_code == 415 else answer
    ).json()
    assert [(group["name"], one["name"], one["number"]) for group in groups for one in group["people"]] == PEOPLE


def test_names_are_dealt_out_and_unclear_rosters_are_refused(client):
    groups = client.post("/v1/rosters?groups=2", content="Ann, Bo, Cy, Di, Ed").json()
    assert [len(group["people"]) for group in groups] == [3, 2]
    for roster, cause in (("Ann,Lee,3\nBo,Kim,4", "first row"), ("Ann\nann", "two people"), ("PK\x03\x04", "workbook")):
        assert cause in client.post("/v1/rosters", content=roster).json()["detail"]


def test_marks_rest_on_each_persons_own_talk(client):
    def create():
        people = [{"name": name} for name in ("田中 花子", "佐藤 健", "=鈴木")]
        plan = {"rubric": [{"id": "a", "name": "協調性"}], "groups": [{"name": "1班", "people": people}]}
        lesson = client.post("/v1/classes", json=plan).json()
        uploaded(client, ("a.txt", TALK.encode()), meeting=lesson["groups"][0]["meeting"])
        return f"/v1/classes/{lesson['id']}", lesson["groups"][0]

    def rows():
        return list(csv.DictReader(io.StringIO(client.get(f"{path}/marks").content.decode("utf-8-sig"))))

    create()
    path, group = create()
    first, second, _ = (f"{path}/people/{person['id']}" for person in group["people"])
    assert [row["Questions"] for row in rows()] == ["1", "0", ""]  # The voice that is nobody's could be the third's.
    client.post(
        f"/v1/meetings/{group['meeting']}/corrections", json={"kind": "speaker", "id": "誰か", "excluded": True}
    )
    client.patch(first, json={"marks": {"a": 0}, "comment": "<b>Hers</b>"})
    client.patch(second, json={"marks": {"a": 5}, "comment": "His"})
    client.post(
        f"{path}/notes", json={"meeting": group["meeting"], "person": group["people"][0]["id"], "text": "Private"}
    )
    assert client.patch(first, json={"marks": {"a": 6}}).status_code == 422
    assert client.put(f"{path}/rubric", json=[{"id": "a", "name": "協調性", "most": 4}]).status_code == 422
    twice, many = [{"id": "b", "name": "発言"}] * 2, [{"name": "発言"}] * 21
    assert "same id" in client.put(f"{path}/rubric", json=twice).json()["detail"]
    assert "at most 20" in client.put(f"{path}/rubric", json=many).json()["detail"]
    assert [(row["Name"], row["Total"], row["Questions"]) for row in rows()] == [
        ("田中 花子", "0", "1"),
        ("佐藤 健", "5", "0"),
        ("'=鈴木", "", "0"),
    ]
    sheet = client.get(f"{path}/sheets", params={"person": group["people"][0]["id"]}).text
    assert (
        "&lt;b&gt;Hers" in sheet
        and "制服は" in sheet
        and not any(text in sheet for text in ("His", "佐藤", "Private", "5 / 5"))
    )
    assert [row["questions"] for row in client.get(first).json()["history"]] == [1, 1]
    before = rows()
    assert client.post(f"{path}/groups/0/files", files={"file": ("a.wav", b"broken")}).status_code == 422
    assert rows() == before
    assert (
        client.post(
            f"{path}/groups/0/files", files={"file": ("a.txt", "田中花子：別の録音です。".encode())}
        ).status_code
        == 202
    )
    eventually(lambda: [row["Questions"] for row in rows()] == ["0"] * 3)
    assert client.delete(path).status_code == 204 and len(client.get("/v1/meetings").json()) == 1


def test_the_authority_lasts_and_vouches_for_local_addresses_alone(tmp_path, monkeypatch):
    def verify(server, address):
        trusted = Store([x509.load_pem_x509_certificate(authority.read_bytes())])
        PolicyBuilder().store(trusted).build_server_verifier(x509.IPAddress(ip_address(address))).verify(
            x509.load_pem_x509_certificate(server.read_bytes()), []
        )

    _, authority, fingerprint = issue(tmp_path, ["192.168.1.5"])
    server, _, again = issue(tmp_path, ["10.1.2.3"])
    assert again == fingerprint and b"PRIVATE" not in authority.read_bytes()
    ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER).load_cert_chain(server)
    verify(server, "10.1.2.3")
    kept = certificates._authority(tmp_path / "authority.pem", [])
    monkeypatch.setattr(certificates, "_authority", lambda *_: kept)
    with pytest.raises(VerificationError):
        verify(issue(tmp_path, ["203.0.113.5"])[0], "203.0.113.5")


def test_the_connection_check_names_the_step_that_no_phone_has_passed(tmp_path, text_models):
    app = app_on(tmp_path, text_models)
    with TestClient(app, headers=bearer("secret"), client=("127.0.0.1", 1)) as teacher:
        phone, findings = TestClient(app, headers=bearer("secret")), []

        def look():
            findings.append(teacher.get("/v1/network").json()["finding"])

        look()
        vars(app.state.network).update(addresses=["192.168.1.5"], secure_port=8766)
        look()
        assert phone.get("/trust.html").status_code == 200 and phone.get("/v1/meetings").status_code == 403
        look()
        assert phone.get("https://testserver/v1/meetings").status_code == 200
        look()
    assert findings == ["off", "unreached", "untrusted", "no_socket"]
