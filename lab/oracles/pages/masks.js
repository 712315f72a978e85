// Fields that rewrite what is typed. Each mask gives the text to show and the value that the app takes it for.

const digitsOf = (text) => text.replace(/\D/g, "");

function groups(digits, sizes, separator) {
  let end = 0;
  return sizes
    .map((size) => digits.slice(end, (end += size)))
    .filter(Boolean)
    .join(separator);
}

function dateMask(order) {
  return (text) => {
    const shown = groups(digitsOf(text), [2, 2, 4], "/");
    const parts = shown.split("/");
    return [shown, order.map((index) => parts[index] ?? "").join("-")];
  };
}

const masks = {
  plain: (text) => [text, text],
  short: (text) => [text.slice(0, 8), text.slice(0, 8)],
  capitals: (text) => [text.toUpperCase(), text.toLowerCase()],
  letters: (text) => Array(2).fill(text.replace(/[^a-z ]/gi, "")),
  // Digits come in from the right, as on a till.
  till: (text) => [(Number(digitsOf(text)) / 100).toFixed(2), Number(digitsOf(text))],
  thousands(text) {
    const [whole, cents] = text.replace(/[^\d.]/g, "").split(".");
    const shown = whole.replace(/\B(?=(\d{3})+$)/g, ",") + (cents === undefined ? "" : `.${cents.slice(0, 2)}`);
    return [shown, Math.round(100 * Number(shown.replaceAll(",", "")))];
  },
  whole: (text) => [digitsOf(text), 100 * Number(digitsOf(text))],
  phone: (text) => [groups(digitsOf(text), [3, 3, 4], "-"), digitsOf(text).slice(0, 10)],
  card: (text) => [groups(digitsOf(text), [4, 4, 4, 4], " "), digitsOf(text).slice(0, 16)],
  dayFirst: dateMask([2, 1, 0]),
  monthFirst: dateMask([2, 0, 1]),
};

builders.masked = (widget) => {
  const oninput = () => {
    const [shown, value] = masks[widget.mask](field.value);
    if (shown !== field.value) field.value = shown;
    app.model[widget.name] = value;
  };
  const field = make("input", { placeholder: widget.hint, dir: "ltr", oninput });
  return captioned(widget, field);
};

builders.date = (widget) => {
  const field = make("input", { type: "date", oninput: () => (app.model[widget.name] = field.value) });
  return captioned(widget, field);
};

builders.editor = (widget) => {
  const oninput = (event) => {
    const endsAnItem = event.inputType === "insertLineBreak" && /(^|\n)- .*\n$/.test(field.value);
    if (endsAnItem) field.value += "- ";
    app.model[widget.name] = field.value;
  };
  const field = make("textarea", { oninput });
  return captioned(widget, field);
};
