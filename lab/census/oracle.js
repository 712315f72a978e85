// The oracle's eyes inside a page. It knows nothing of roles, listeners or styles: only what is where, and what changed.

const oracle = (() => {
  /** @type {(root: Node) => Node[]} */
  const everything = (root) =>
    [
      ...(root instanceof Element && root.shadowRoot ? [root.shadowRoot] : []),
      ...Reflect.get(Node.prototype, "childNodes", root),
    ].flatMap((child) => [child, ...everything(child)]);

  /** @type {(node: Node) => {entered: string, markup: string}} What a form would send, and all the rest. */
  function reading(node) {
    if (!(node instanceof Element)) return { entered: "", markup: node.nodeValue ?? "" };
    const attributes = [...node.attributes].filter(({ value }) => value).map(({ name, value }) => `${name}=${value}`);
    const entered = node instanceof HTMLInputElement ? `${node.value} ${node.checked}` : "";
    return { entered, markup: [node.scrollTop, node.scrollLeft, ...attributes].join() };
  }

  const readings = () => new Map(everything(document.body).map((node) => [node, reading(node)]));
  const frame = () => new Promise(requestAnimationFrame);

  /** @type {Map<Node, {entered: string, markup: string}>} */
  let before = new Map();
  let address = "";

  /** Until nothing has changed or moved for a while. */
  async function rest() {
    let [last, since] = ["", performance.now()];
    for (const start = since; performance.now() - since < 130 && since - start < 2000; await frame()) {
      const now = JSON.stringify([...readings().values()]);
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
      // So that the feedback of a press is over sooner.
      const { setTimeout: later } = window;
      /** @type {(run: TimerHandler, delay?: number, ...rest: unknown[]) => number} */
      const sooner = (run, delay = 0, ...rest) => later(run, delay / 8, ...rest);
      addEventListener("touchend", () => Object.assign(window, { setTimeout: sooner }), true);
      addEventListener("touchstart", () => Object.assign(window, { setTimeout: later }), true);
    },

    /** What has happened since `begin`, or since the last call if that left the page as it was. */
    async reaction() {
      await rest();
      const now = readings();
      /** @type {(test: (node: Node, was: {entered: string, markup: string}) => unknown) => string[]} */
      const numbers = (test) => [...before].flatMap(([node, was], index) => (test(node, was) ? [String(index)] : []));
      const added = [...now.keys()].filter((node) => !before.has(node)).map((node) => node.nodeValue ?? "");
      return {
        notes: (Reflect.get(window, "notes") ?? []).splice(0),
        address: location.href === address ? [] : [location.hash],
        entered: numbers((node, was) => now.has(node) && now.get(node)?.entered !== was.entered),
        focus: numbers((node) => node instanceof Element && node.matches(":focus:is(:read-write, select)")),
        changed: numbers((node, was) => now.get(node)?.markup !== was.markup),
        added: added.length > 0 ? [`+${added.join("")}`] : [],
      };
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
