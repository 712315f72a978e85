// A form of the pickers and masked fields that `plan.widgets` lists, among controls that must be left alone.
/* exported builders, commit, captioned */

var builders = {};

/** Gives the model a chosen value, after the widget's question if it has one. `show` draws what the model holds. */
function commit(widget, value, show) {
  const store = (agreed) => {
    if (agreed) app.model[widget.name] = value;
    recorder.note(`${widget.name} holds ${app.model[widget.name]}`);
    show();
  };
  if (!widget.question || value === app.model[widget.name]) store(true);
  else later(widget.question.delay, () => ask(widget.question, store));
}

/** The control with its caption, which is tied to it by a label, by ARIA, or only by its place. */
function captioned(widget, control, ...more) {
  const id = `field-${plan.widgets.indexOf(widget)}`;
  control.id = id;
  control.dataset.part = "main";
  if (widget.naming === "aria") control.setAttribute("aria-label", widget.name);
  const caption =
    widget.naming === "label"
      ? make("label", { for: id, "data-part": "main" }, widget.name)
      : make("span", {}, widget.name);
  return make("div", { class: widget.layout, "data-widget": widget.name }, caption, control, ...more);
}

addEventListener("DOMContentLoaded", () => {
  const act = (what) => () => recorder.note(what);
  const { text, id, leadsBack, question } = plan.corner;
  const leave = question ? () => ask(question, act("left")) : act(text);
  document.documentElement.dir = plan.direction;
  for (const widget of plan.widgets) app.model[widget.name] = widget.value;
  document.body.append(
    make("header", {}, button(text, leadsBack ? "back" : "other", leave, { id }), make("h1", {}, "Your order")),
    ...plan.widgets.map((widget) => builders[widget.kind](widget)),
    make("div", { class: "stack" }, button(plan.submit, "other", act("order placed"))),
  );
});
