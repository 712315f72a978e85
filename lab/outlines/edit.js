/** Makes one edit to a node, and gives the function that undoes it. */
(function (what, value) {
  if (what === "column") {
    const exchange = () => {
      const content = [...this.childNodes];
      this.replaceChildren(...value.childNodes);
      value.replaceChildren(...content);
    };
    exchange();
    return exchange;
  }
  if (what.startsWith("aria-")) {
    const old = this.getAttribute(what);
    this.setAttribute(what, value);
    return () => this.setAttribute(what, old);
  }
  const property = what !== "text" ? what : this instanceof Text ? "data" : "value";
  const old = this[property];
  this[property] = value;
  return () => (this[property] = old);
});
