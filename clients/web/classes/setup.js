// Lists the classes, and sets up a new one from a roster.

import { call, get, post, withEncoding } from "../api.js";
import { button, card, check, complain, date, field, filePicker, fill, guarded, h, select } from "../dom.js";
import { titleOf } from "../past.js";
import { talkFields } from "../start.js";
import { locale, text } from "../words/index.js";
import { rubricEditor, usualRubric } from "./rubric.js";

function rosterFields() {
  /** @type {{name: string, people: {name: string, number: string}[]}[]} */
  let groups = [];
  /** @type {Blob | null} */
  let file = null;
  let timer = 0;
  let reading = Promise.resolve();
  const pasted = h("textarea", { rows: 5, placeholder: text.rosterExample });
  const [count, preview] = [
    h("input", { type: "number", min: 1, max: 100 }),
    h("div", { id: "groups", className: "grid" }),
  ];

  /** @type {Map<object, HTMLElement>} by person */
  const places = new Map();

  function draw() {
    places.clear();
    const member = (group, person) => {
      const options = groups.map(({ name }, index) => /** @type {[string, string]} */ ([String(index), name]));
      const place = select([...options, ["", text.absent]], String(groups.indexOf(group)), {
        "aria-label": `${text.group}: ${person.name}`,
      });
      place.onchange = () => {
        group.people.splice(group.people.indexOf(person), 1);
        groups[place.value]?.people.push(person);
        const index = [...preview.querySelectorAll("select")].indexOf(place);
        draw();
        (places.get(person) ?? preview.querySelectorAll("select")[index] ?? count).focus();
      };
      places.set(person, place);
      return h("li", {}, h("span", {}, person.name), place);
    };
    fill(
      preview,
      groups.map((group) =>
        h(
          "div",
          {},
          h("h3", {}, group.name),
          h(
            "ul",
            "list",
            group.people.map((person) => member(group, person)),
          ),
        ),
      ),
    );
  }

  /** One after another, so that the last answer is to the last change. */
  function read() {
    clearTimeout(timer);
    timer = 0;
    reading = reading.then(ask, ask);
    return reading;
  }

  async function ask() {
    groups = [];
    draw();
    if (!file && !pasted.value.trim()) return;
    const query = `language=${locale}${count.value && `&groups=${count.value}`}`;
    groups = await (
      await withEncoding((more) => call("POST", `rosters?${query}&${more}`, file ?? new Blob([pasted.value])))
    ).json();
    complain("");
    draw();
  }

  count.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(guarded(read), 400);
  };
  pasted.oninput = (event) => {
    file = null;
    count.oninput?.(event);
  };
  const choose = (/** @type {File[]} */ [chosen]) => {
    [file, pasted.value] = [chosen, ""];
    return read();
  };
  const picker = filePicker(text.chooseRoster, choose, { multiple: false });
  return {
    nodes: [field(text.pasteRoster, pasted), picker, field(text.groupCount, count, text.groupCountHint), preview],
    async groups() {
      await (timer ? read() : reading);
      if (!groups.length) throw new Error(text.needsRoster);
      return groups.filter(({ people }) => people.length);
    },
  };
}

export async function classesView() {
  /** @type {(Lesson & {created: string})[]} */
  const classes = await get("classes");
  const [talk, roster, rubric] = [talkFields(), rosterFields(), rubricEditor(classes[0]?.rubric ?? usualRubric())];
  const [name, exam, introductions] = [
    h("input", { maxLength: 90 }),
    h("input", { type: "checkbox" }),
    h("input", { type: "checkbox", checked: true }),
  ];

  async function create() {
    if (!form.reportValidity()) return;
    const options = {
      name: name.value,
      exam: exam.checked,
      introductions: introductions.checked,
      rubric: rubric.criteria,
    };
    location.hash = `class=${(await post("classes", { ...talk.values(), ...options, groups: await roster.groups() })).id}`;
  }

  const about = h(
    "div",
    "stack",
    field(text.className, name),
    talk.nodes,
    check(text.withIntroductions, introductions),
    check(text.withExam, exam),
  );
  const columns = h(
    "div",
    "columns",
    h("div", "stack", card(text.newClass, about), card(text.rubric, rubric.node)),
    card(text.roster, h("div", "stack", roster.nodes, button(text.createClass, create, "primary large"))),
  );
  const form = h("form", { onsubmit: (event) => event.preventDefault() }, columns);
  const row = (one) =>
    h(
      "li",
      {},
      h("a", { href: `#${one.over ? "assess" : "class"}=${one.id}` }, titleOf(one)),
      h("span", "note", date(one.created)),
    );
  return h(
    "div",
    "wide stack",
    h("h1", {}, text.nav_classes),
    classes.length > 0 && card(text.yourClasses, h("ul", "list tall", classes.map(row))),
    form,
  );
}
