import { Offcanvas } from "bootstrap";
import { addStyles, note, ready, screen } from "./app.mjs";

const each = (names, markup) => names.map(markup).join("");
const check = (
  type,
  label,
  more = "",
) => `<div class="form-check ${more}"><input class="form-check-input" type="${type}" name="${type}" id="${label}">
  <label class="form-check-label" for="${label}">${label}</label></div>`;

const screens = {
  lists: `<ul class="nav nav-tabs">${each(["Loans", "Holds", "Fines"], (tab, index) => `<li class="nav-item"><a class="nav-link ${index ? "" : "active"}" data-bs-toggle="tab" data-bs-target="#${tab}">${tab}</a></li>`)}</ul>
    <div class="alert alert-info alert-dismissible my-2">Closed on Monday<button class="btn-close" data-bs-dismiss="alert"></button></div>
    <div class="list-group">${each(["Atlas", "Botany"], (book) => `<div class="list-group-item list-group-item-action acts">${book} <span class="badge text-bg-primary">2 days</span></div>`)}
      <div class="list-group-item d-flex justify-content-between">Cookery <i class="bi bi-trash acts" role="button"></i></div><div class="list-group-item">Three loans in all</div></div>
    <div class="accordion my-2"><div class="accordion-item"><h2 class="accordion-header"><button class="accordion-button collapsed" data-bs-toggle="collapse" data-bs-target="#hours">Opening hours</button></h2>
      <div id="hours" class="accordion-collapse collapse">Nine to five</div></div></div>
    <div class="card"><div class="card-header" data-bs-toggle="collapse" data-bs-target="#rules">House rules</div><div id="rules" class="collapse">No food</div></div>
    <div class="dropdown my-2"><span class="btn btn-secondary dropdown-toggle" data-bs-toggle="dropdown">Sort by</span><ul class="dropdown-menu"><li><a class="dropdown-item" href="#title">Title</a></li></ul>
      <button class="btn btn-outline-primary acts" data-bs-title="Print the list"><i class="bi bi-printer"></i></button></div>
    <table class="table table-hover table-sm"><tr><th>Branch<th>Copies</tr><tr><td>North<td>4</tr><tr><td>South<td>1</tr></table>
    <div id="shelf" class="carousel slide bg-dark text-white text-center"><div class="carousel-indicators">${each([0, 1], (index) => `<button data-bs-target="#shelf" data-bs-slide-to="${index}" class="${index ? "" : "active"}" aria-label="Shelf ${index + 1}"></button>`)}</div>
      <div class="carousel-inner">${each(["New in", "Staff picks"], (title, index) => `<div class="carousel-item p-5 ${index ? "" : "active"}">${title}</div>`)}</div>
      <a class="carousel-control-next" data-bs-target="#shelf" data-bs-slide="next"><span class="carousel-control-next-icon"></span></a></div>
    <ul class="pagination my-2">${each([1, 2, 3], (page) => `<li class="page-item ${page > 1 ? "" : "active"}"><a class="page-link acts">${page}</a></li>`)}</ul>`,
  form: `<div class="form-floating my-2"><input class="form-control" id="card" placeholder="1234"><label for="card">Card number</label></div>
    <div class="input-group my-2"><span class="input-group-text">Author</span><input class="form-control"><button class="btn btn-outline-secondary acts"><i class="bi bi-search"></i></button></div>
    <label class="form-label">Branch</label><select class="form-select"><option>North<option>South</select>
    ${check("checkbox", "Large print")}${check("checkbox", "Reminders", "form-switch")}${check("radio", "Post")}${check("radio", "Collect")}
    <label class="form-label" for="weeks">Weeks</label><input type="range" class="form-range" id="weeks" max="8" value="1">
    <div class="btn-group">${each(["Book", "Film"], (kind) => `<input type="radio" class="btn-check" name="kind" id="${kind}"><label class="btn btn-outline-primary" for="${kind}">${kind}</label>`)}</div>
    <p class="form-text">Holds last a week. <a class="link-primary acts">Why?</a></p><textarea class="form-control my-2" placeholder="A note for us"></textarea>
    <button class="btn btn-primary acts">Reserve</button> <a class="btn btn-secondary disabled">Renew</a>`,
  sheet: `<div class="offcanvas offcanvas-start" style="width: 280px"><div class="offcanvas-header"><h5>Shelves</h5><button class="btn-close" data-bs-dismiss="offcanvas" aria-label="Close"></button></div>
    <nav class="nav flex-column">${each(["Fiction", "History", "Maps"], (shelf) => `<a class="nav-link acts">${shelf}</a>`)}</nav></div>`,
};

function delegate(selector, handle) {
  document.addEventListener("click", (event) => {
    const index = [...document.querySelectorAll(selector)].indexOf(event.target.closest(selector));
    if (index >= 0) handle(index);
  });
}

addStyles(
  "/lab/census/node_modules/bootstrap/dist/css/bootstrap.min.css",
  "/lab/census/node_modules/bootstrap-icons/font/bootstrap-icons.min.css",
);
document.body.innerHTML = `<nav class="navbar bg-body-tertiary"><div class="container-fluid"><a class="navbar-brand" href="#home">Library</a>
  <button class="navbar-toggler" data-bs-toggle="collapse" data-bs-target="#menu"><span class="navbar-toggler-icon"></span></button>
  <div id="menu" class="collapse navbar-collapse">Nothing here yet</div></div></nav><main class="container">${screens[screen]}</main>`;
delegate(".acts", (index) => note(`button ${index}`));
addEventListener("load", () => {
  if (screen === "sheet") new Offcanvas(".offcanvas").show();
  ready();
});
