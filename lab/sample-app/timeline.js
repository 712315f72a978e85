// The timeline. A new post arrives every 8 s; ?live=MILLISECONDS changes that, and 0 stops it.

const timeline = {
  posts: Array.from({ length: 100 }, (_, index) => makePost(100 - index, 1 + index * 4)),
  /** @type {Post[]} */
  waiting: [],
  held: false,
};

/** @type {(post: Post) => string} */
function timeOf({ minutes }) {
  if (isOn("absolute-times"))
    return new Date(Date.UTC(2026, 4, 1, 12, -minutes)).toISOString().slice(5, 16).replace("T", " ");
  return minutes === 0 ? "now" : minutes < 60 ? `${minutes}m` : `${Math.floor(minutes / 60)}h`;
}

/** @type {(post: Post) => HTMLElement} */
function drawPost(post) {
  const like = make("button", {}, `Like ${post.likes}`);
  like.addEventListener("click", () => {
    const liked = like.textContent?.startsWith("Liked");
    post.likes += liked ? -1 : 1;
    like.textContent = `${liked ? "Like" : "Liked"} ${post.likes}`;
  });
  const pictures = post.pictures.map((picture, index) =>
    make(
      "button",
      { onclick: () => openViewer(post.pictures, index) },
      make("img", { src: pictureAddress(picture), alt: picture.name }),
    ),
  );
  const heading = make("div", {}, make("b", {}, post.author), make("time", {}, timeOf(post)));
  const article = make(
    "article",
    {},
    heading,
    make("p", {}, post.text),
    make("div", { className: "pictures" }, ...pictures),
    like,
  );
  article.dataset.id = String(post.number);
  return article;
}

/** @type {() => void} */
function drawTimeline() {
  byId("timeline").replaceChildren(...timeline.posts.map(drawPost));
}

/** @type {() => void} */
function showWaitingPosts() {
  for (const post of timeline.held ? [] : timeline.waiting.splice(0)) {
    timeline.posts.unshift(post);
    byId("timeline").prepend(drawPost(post));
  }
}

/** @type {() => void} */
function startTimeline() {
  drawTimeline();
  const interval = Number(new URLSearchParams(location.search).get("live") ?? 8000);
  if (interval === 0) return;
  setInterval(() => {
    if (isOn("live-posts")) timeline.waiting.push(makePost(timeline.posts.length + timeline.waiting.length + 1, 0));
    showWaitingPosts();
  }, interval);
}
