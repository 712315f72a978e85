// The oracle's eyes inside a page. It knows nothing of roles, listeners or styles: only what is where, and what changed.

const oracle = (() => {
  /** @type {(root: Node) => Node[]} */
  const everything = (root) =>
    [
      ...(root instanceof Element && root.shadowRoot ? [root.shadowRoot] : []),
      ...Reflect.get(Node.prototype, "childNodes", root),
    ].flatMap((child) => [child, ...everything(child)]);

  /** @type {(node: Node) => string} */
  function reading(node) {
    if (!(node instanceof Element)) return node.nodeValue ?? "";
    const own = ["value", "checked", "scrollTop", "scrollLeft"].map((name) => Reflect.get(node, name));
    const takesKeys = node.matches(":focus:is(:read-write, select)");
    const attributes = [...node.attributes].filter(({ value }) => value).map(({ name, value }) => `${name}=${value}`);
    return [...own.filter((value) => typeof value !== "object"), takesKeys, ...attributes].join();
  }

  const readings = () => new Map(everything(document.body).map((node) => [node, reading(node)]));
  const frame = () => new Promise(requestAnimationFrame);

  /** @type {Map<Node, string>} */
  let before = new Map();
  let address = "";

  /** Until nothing has changed or moved for a while. */
  async function rest() {
    let [last, since] = ["", performance.now()];
    for (const start = since; performance.now() - since < 130 && since - start < 2000; await frame()) {
      const now = [...readings().values()].join();
      if (now !== last || document.getAnimations().some((one) => one.playState === "running"))
        [last, since] = [now, performance.now()];
    }
  }

  return {
    async begin() {
      const styled = () => [...document.querySelectorAll("link")].every((link) => link.sheet);
      while (!Reflect.get(window, "ready") || !styled()) await frame();
      await document.fonts.ready;
      await rest();
      [before, address] = [readings(), location.href];
    },

    /** What has happened since `begin`, or since the last call if that left the page as it was. */
    async reaction() {
      await rest();
      const now = readings();
      const changed = [...before].flatMap(([node, was], index) => (now.get(node) === was ? [] : [String(index)]));
      const added = [...now.keys()].filter((node) => !before.has(node));
      if (added.length > 0) changed.push(`+${added.map((node) => node.nodeValue ?? "").join("")}`);
      if (location.href !== address) changed.push(location.hash);
      return { notes: (Reflect.get(window, "notes") ?? []).splice(0), changed };
    },

    /** @type {(x: number, y: number) => number} The number of the innermost element at a point. */
    placeAt(x, y) {
      let hit = document.elementFromPoint(x, y);
      for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit;) hit = inner;
      return hit ? [...before.keys()].indexOf(hit) : -1;
    },

    /** Paints each text in a colour of its own, so that a picture tells which of them can be seen. */
    paintTexts() {
      const sheet = new CSSStyleSheet();
      const texts = everything(document.body).flatMap((node) => {
        const range = new Range();
        range.selectNodeContents(node);
        const { width, height } = range.getBoundingClientRect();
        const words = node instanceof Text ? node.data.trim() : "";
        const oneGlyph = /^[\w-]{4,}$/.test(words) && width < height * 1.3;
        return /[\p{L}\p{N}]/u.test(words) && width > 0 && !oneGlyph ? [{ words, range }] : [];
      });
      for (const node of [document, ...everything(document.body)]) {
        if (node instanceof Document || node instanceof ShadowRoot) node.adoptedStyleSheets.push(sheet);
      }
      return texts.map(({ words, range }, index) => {
        const colour = [250, 3 + (index % 50) * 3, 101 + Math.floor(index / 50) * 3];
        sheet.insertRule(`::highlight(t${index}) { background: rgb(${colour}) }`);
        CSS.highlights.set(`t${index}`, new Highlight(range));
        return { words, colour };
      });
    },
  };
})();
