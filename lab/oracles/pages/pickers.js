// Widgets that take several touches to set.

/** The layer of a picker. `draw` gets the function that chooses a value. With an OK, a choice is a draft until then. */
function openPicker(widget, show, draw) {
  let draft = app.model[widget.name];
  const finish = () => {
    if (!widget.staysOpen) layer.close();
    commit(widget, draft, show);
  };
  const choose = (value) => {
    draft = value;
    if (!widget.ok) finish();
  };
  const layer = openLayer({ "data-widget": widget.name, role: widget.role }, draw(choose));
  if (widget.ok) {
    const buttons = [button("Cancel", "cancel", layer.close), button(widget.ok, "ok", finish)];
    layer.panel.append(make("div", { class: "buttons" }, ...buttons));
  }
}

function dropDown(widget, attributes, draw) {
  const show = () => (opener.textContent = app.model[widget.name]);
  const opener = button(widget.value, "main", () => openPicker(widget, show, draw), attributes);
  return captioned(widget, opener);
}

builders.select = (widget) => {
  const show = () => (select.value = app.model[widget.name]);
  const options = widget.options.map((text) => make("option", {}, text));
  const select = make("select", { onchange: () => commit(widget, select.value, show) }, ...options);
  show();
  return captioned(widget, select);
};

builders.listbox = (widget) =>
  dropDown(widget, { role: "combobox", "aria-haspopup": "listbox" }, (choose) => {
    const options = widget.options.map((text) => {
      const onclick = () => {
        for (const option of options) option.ariaSelected = option.textContent === text;
        choose(text);
      };
      const selected = text === app.model[widget.name];
      return make("li", { role: "option", "aria-selected": selected, "data-part": "option", onclick }, text);
    });
    return make("ul", { role: "listbox", class: "choices" }, ...options);
  });

builders.radios = (widget) =>
  dropDown(widget, { "aria-haspopup": "dialog" }, (choose) => {
    const options = widget.options.map((text) => {
      const checked = text === app.model[widget.name] ? "" : null;
      const radio = make("input", { type: "radio", name: "choice", checked, onclick: () => choose(text) });
      radio.ariaLabel = text;
      return make("label", { "data-part": "option" }, radio, text);
    });
    return make("div", { class: "choices" }, ...options);
  });

function monthGrid(widget, choose) {
  let chosen = app.model[widget.name];
  const month = new Date(`${chosen.slice(0, 8)}01T00:00Z`);
  const spell = (date, parts) => date.toLocaleDateString("en-US", { timeZone: "UTC", ...parts });
  const title = make("b", {});
  const days = make("div", { class: "days" });
  const dayButton = (date) => {
    const value = date.toISOString().slice(0, 10);
    const pick = () => {
      chosen = value;
      draw();
      choose(value);
    };
    const label = widget.spellsDays ? spell(date, { dateStyle: "long" }) : null;
    return button(date.getUTCDate(), "day", pick, { "aria-label": label, "aria-pressed": value === chosen });
  };
  const draw = () => {
    title.textContent = spell(month, { month: "long", year: "numeric" });
    days.replaceChildren(..."Su Mo Tu We Th Fr Sa".split(" ").map((name) => make("span", {}, name)));
    for (let cell = 0; cell < 42; cell++) {
      const date = new Date(month.getTime() + (cell - month.getUTCDay()) * 86400000);
      days.append(
        widget.showsOtherMonths || date.getUTCMonth() === month.getUTCMonth() ? dayButton(date) : make("i", {}),
      );
    }
  };
  const turn = (text, label, months) => {
    const onclick = () => {
      month.setUTCMonth(month.getUTCMonth() + months);
      draw();
    };
    return button(text, "turn", onclick, { "aria-label": label });
  };
  draw();
  const top = make("div", { class: "month" }, turn("‹", "Previous month", -1), title, turn("›", "Next month", 1));
  return make("div", {}, top, days);
}

builders.calendar = (widget) => {
  const show = () => (field.value = app.model[widget.name]);
  const onclick = () => openPicker(widget, show, (choose) => monthGrid(widget, choose));
  const field = make("input", { readonly: "", value: widget.value, onclick });
  return captioned(widget, field);
};

builders.inlineCalendar = (widget) => {
  const grid = monthGrid(widget, (value) => commit(widget, value, () => {}));
  grid.querySelector("b").dataset.part = "main";
  return make("div", { class: "stack", "data-widget": widget.name }, grid);
};

builders.stepper = (widget) => {
  const amount = widget.hasField ? make("input", { class: "amount", readonly: "" }) : make("span", { class: "amount" });
  const show = () => (amount[widget.hasField ? "value" : "textContent"] = app.model[widget.name]);
  const step = (text, sign) => {
    const next = () => Math.min(widget.most, Math.max(0, app.model[widget.name] + sign * widget.step));
    return button(text, "step", () => commit(widget, next(), show));
  };
  const line = captioned(
    { ...widget, layout: "line", naming: widget.hasField ? "aria" : "place" },
    amount,
    step("+", 1),
  );
  amount.removeAttribute("id");
  amount.before(step("−", -1));
  if (widget.neighbour) line.append(button("⋯", "other", () => {}, { "aria-label": widget.neighbour }));
  show();
  return line;
};

builders.range = (widget) => {
  const oninput = () => (app.model[widget.name] = range.valueAsNumber);
  const range = make("input", { type: "range", max: widget.most, step: widget.step, value: widget.value, oninput });
  range.style.width = "220px";
  return captioned(widget, range);
};

builders.slider = (widget) => {
  const knob = make("div", { class: "knob" });
  const store = (value) => {
    app.model[widget.name] = track.ariaValueNow = value;
    knob.style.insetInlineStart = `${(100 * value) / widget.most}%`;
  };
  const follow = (event) => {
    const { left, right, width } = track.getBoundingClientRect();
    const share = (plan.direction === "rtl" ? right - event.clientX : event.clientX - left) / width;
    store(Math.round((Math.min(1, Math.max(0, share)) * widget.most) / widget.step) * widget.step);
  };
  const limits = { role: "slider", "aria-valuemin": 0, "aria-valuemax": widget.most };
  const track = make("div", { class: "track", ...limits, onpointerdown: follow, onpointermove: follow }, knob);
  store(widget.value);
  return captioned({ ...widget, naming: "aria" }, track);
};
