import Framework7, { Dom7 } from "framework7/bundle";
import { addStyles, note, ready, screen } from "./app.mjs";

const icon = (name) => `<i class="icon f7-icons">${name}</i>`;
const inner = (title, after = "") =>
  `<div class="item-inner"><div class="item-title">${title}</div><div class="item-after">${after}</div></div>`;
const list = (rows, more = "") =>
  `<div class="list list-strong list-dividers ${more}" style="margin: 8px 0"><ul>${rows.map((row) => `<li>${row}</li>`).join("")}</ul></div>`;
const choice = (type, title, state = "") =>
  `<label class="item-${type} item-content"><input type="${type}" name="${type}" ${state}><i class="icon icon-${type}"></i>${inner(title)}</label>`;
const field = (title, input) => `<div class="item-content item-input"><div class="item-inner">
  <div class="item-title item-label">${title}</div><div class="item-input-wrap">${input}</div></div></div>`;
const leaf = (label) =>
  `<div class="treeview-item"><div class="treeview-item-root"><div class="treeview-item-content"><div class="treeview-item-label">${label}</div></div></div></div>`;
const branch = (
  label,
  child,
) => `<div class="treeview-item"><div class="treeview-item-root"><div class="treeview-toggle"></div>
  <div class="treeview-item-content">${icon("folder_fill")}<div class="treeview-item-label">${label}</div></div></div>
  <div class="treeview-item-children">${leaf(child)}</div></div>`;

const screens = {
  lists: `${list([
    `<a class="item-link item-content"><div class="item-media">${icon("cart")}</div>${inner("Order", "3 items")}</a>`,
    `<div class="item-content">${inner("Oven", "180°")}</div>`,
    `<div class="item-content">${inner("Fan", '<label class="toggle toggle-init"><input type="checkbox"><span class="toggle-icon"></span></label>')}</div>`,
  ])}
    <div class="list accordion-list list-strong" style="margin: 8px 0"><ul>${["Starters", "Puddings"]
      .map(
        (title) =>
          `<li class="accordion-item"><a class="item-link item-content">${inner(title)}</a><div class="accordion-item-content"><p>None today</p></div></li>`,
      )
      .join("")}</ul></div>
    <div class="treeview">${branch("Sauces", "Gravy")}${branch("Breads", "Rye")}${leaf("Salt")}</div>
    <div class="block" style="margin: 8px 0"><p class="segmented segmented-strong"><button class="button button-active">Day</button><button class="button">Week</button></p>
      <div class="chip"><div class="chip-label">Vegan</div><a class="chip-delete"></a></div><div class="chip"><div class="chip-label">Quick</div></div>
      <div class="breadcrumbs"><div class="breadcrumbs-item"><a class="link">Kitchen</a></div><div class="breadcrumbs-separator"></div><div class="breadcrumbs-item breadcrumbs-item-active">Menu</div></div></div>
    <div class="card"><div class="card-header">Soup of the day</div><div class="card-footer"><a class="link">Like</a><a class="link">Read more</a></div></div>`,
  form: `<form class="searchbar searchbar-init"><div class="searchbar-inner"><div class="searchbar-input-wrap">
      <input type="search" placeholder="Search recipes"><i class="searchbar-icon"></i><span class="input-clear-button"></span></div></div></form>
    ${list([
      field("Dish", '<input type="text" value="Stew"><span class="input-clear-button"></span>'),
      field("Course", "<select><option>Main</option><option>Side</option></select>"),
      field(
        "Heat",
        '<div class="range-slider range-slider-init"><input type="range" min="0" max="100" value="30"></div>',
      ),
      choice("checkbox", "Salt", "checked"),
      choice("checkbox", "Pepper"),
      choice("radio", "Bake", "checked"),
      choice("radio", "Fry"),
      `<div class="item-content">${inner(
        "Servings",
        `<div class="stepper stepper-init"><div class="stepper-button-minus"></div>
        <div class="stepper-input-wrap"><input type="text" value="4" min="1" max="20" readonly></div><div class="stepper-button-plus"></div></div>`,
      )}</div>`,
      `<a class="item-link smart-select smart-select-init" data-open-in="sheet"><select><option>Oil</option><option>Butter</option></select><div class="item-content">${inner("Fat")}</div></a>`,
    ])}<div class="block"><a class="button button-fill">Cook</a></div>`,
  calendar: `<div id="calendar"></div><div id="picker"></div>`,
  sheet: `<div class="block">Behind the sheet</div>`,
};

addStyles(
  "/node_modules/framework7/framework7-bundle.min.css",
  "/node_modules/framework7-icons/css/framework7-icons.css",
);
document.body.innerHTML = `<div id="app"><div class="view view-main view-init"><div class="page">
  <div class="navbar"><div class="navbar-bg"></div><div class="navbar-inner">
    <div class="left"><a class="link"><i class="icon icon-back"></i></a></div><div class="title">Kitchen</div>
    <div class="right"><a class="link icon-only">${icon("search")}</a></div></div></div>
  <div class="toolbar tabbar tabbar-icons toolbar-bottom"><div class="toolbar-inner"><div class="toolbar-pane">${[
    "Recipes",
    "Basket",
    "Cooks",
  ]
    .map(
      (tab, index) =>
        `<a class="tab-link ${index ? "" : "tab-link-active"}">${icon("star_fill")}<span class="tabbar-label">${tab}</span></a>`,
    )
    .join("")}</div></div></div>
  ${screen === "lists" ? `<div class="fab fab-right-bottom"><a>${icon("plus")}</a></div>` : ""}
  <div class="page-content">${screens[screen]}</div></div></div></div>`;

addEventListener("load", () => {
  const app = new Framework7({ el: "#app", theme: screen === "form" || screen === "calendar" ? "md" : "ios" });
  const acting = ".link, .tab-link, .button, .fab a, .chip-delete, li:not(.accordion-item) > a:not(.smart-select)";
  Dom7(".page").on("click", acting, function () {
    note(`button ${Dom7(acting).indexOf(this)}`);
  });
  app.on("rangeChange", () => note("heat"));
  if (screen === "calendar") {
    app.calendar.create({ containerEl: "#calendar", value: [new Date(2030, 2, 14)] }).setYearMonth(2030, 2, 0);
    const values = ["Basil", "Chives", "Dill", "Mint", "Parsley", "Sage", "Thyme"];
    app.picker.create({ containerEl: "#picker", toolbar: false, value: ["Mint"], cols: [{ values }] });
  }
  if (screen === "sheet") {
    const buttons = ["Print", "Share", "Cancel"].map((text) => ({ text, onClick: () => note(text) }));
    app.actions.create({ buttons: [{ text: "Stew", label: true }, ...buttons] }).open(false);
  }
  window.notes = [];
  ready();
});
