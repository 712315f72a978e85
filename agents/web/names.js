// The names that elements declare. Text inside a control is left to the walk, which knows what can be seen of it.

/** @type {(style: CSSStyleDeclaration) => boolean} In such a font, a word like "chevron_right" is drawn as a picture. */
const isIconFont = (style) => /^[^,]*(icon|material symbols|awesome)/i.test(style.fontFamily);

/** @type {(node: Node, named: Element) => string} The words of a label, less the control that it names. */
function wordsOf(node, named) {
  if (node instanceof Text) return node.data;
  if (!(node instanceof Element) || node === named || node.matches("select, textarea, style, script")) return "";
  const style = getComputedStyle(node);
  if (isIconFont(style)) return "";
  const shown = [...drawnChildren(node)].filter(
    (child) =>
      !(child instanceof Element) || (child.ariaHidden !== "true" && getComputedStyle(child).display !== "none"),
  );
  const words = node.ariaLabel ?? node.getAttribute("alt") ?? shown.map((child) => wordsOf(child, named)).join("");
  return /^(inline|contents)$/.test(style.display) ? words : ` ${words} `;
}

/** @type {(element: Element) => string} */
function ariaName(element) {
  const sources = (element.getAttribute("aria-labelledby") ?? "").split(/\s+/);
  const words = sources.map((id) => scopeOf(element).getElementById(id)).map((one) => one && wordsOf(one, element));
  return words.join(" ").trim() || (element.ariaLabel ?? "").trim();
}

/** @type {Map<Node, Map<Element, HTMLLabelElement[]>>} By scope and control. It lasts until the script yields. */
const knownLabels = new Map();

/** @type {(element: Element) => HTMLLabelElement[]} An element's own `labels` searches the whole page, for each one. */
function labelsOf(element) {
  const scope = scopeOf(element);
  if (!knownLabels.has(scope)) {
    const byControl = new Map();
    for (const label of scope.querySelectorAll("label")) {
      const { control } = label;
      if (control) byControl.set(control, [...(byControl.get(control) ?? []), label]);
    }
    knownLabels.set(scope, byControl);
    queueMicrotask(() => knownLabels.clear());
  }
  return knownLabels.get(scope)?.get(element) ?? [];
}

/** @type {(element: Element) => string} */
function declaredName(element) {
  const labels = labelsOf(element);
  const name = ariaName(element) || labels.map((label) => wordsOf(label, element)).join(" ");
  if (name.trim()) return name;
  if (element instanceof HTMLInputElement && /^(button|submit|reset)$/.test(element.type)) {
    return element.value || { submit: "Submit", reset: "Reset" }[element.type] || "";
  }
  if (element instanceof HTMLOptionElement) return element.label;
  if (element instanceof SVGSVGElement) return element.querySelector(":scope > title")?.textContent ?? "";
  return element.getAttribute("alt") ?? "";
}

/** @type {(element: Element) => boolean} Whether a control's own line says what this label says. */
function namesItsControl(element) {
  const control = element instanceof HTMLLabelElement ? element.control : null;
  return control !== null && control.ariaLabel === null && !isOutOfSight(control);
}

/** @type {(element: Element) => string | undefined} What the usual icon sets call the picture that it draws. */
function iconOf(element) {
  if (element.localName.endsWith("-icon")) return element.getAttribute("name") ?? undefined;
  const classes = element.getAttribute("class") ?? "";
  const styles = "solid|regular|light|brands|fw|lg|sm|only|\\dx";
  const byClass = new RegExp(`(?:^|\\s)(?:icon|fa|bi|mdi|lucide)-(?!(?:${styles})(?:\\s|$))([\\w-]+)`).exec(classes);
  const used = element instanceof SVGSVGElement ? element.querySelector("use")?.href.baseVal.split("#")[1] : undefined;
  return element.getAttribute("data-icon") ?? byClass?.[1] ?? used;
}

/** @type {(element: Element) => string | undefined} The record that it stands for, which outlasts its text. */
function keyOf(element) {
  const key = element.getAttribute("data-id") ?? element.getAttribute("data-key") ?? element.getAttribute("href");
  return key === null || key === "#" ? undefined : key.slice(0, 500);
}
