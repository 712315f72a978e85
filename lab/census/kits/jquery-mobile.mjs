import { addStyles, note, ready, screen } from "./app.mjs";

const choices = (type, labels) =>
  labels.map((label) => `<label><input type="${type}" name="${type}">${label}</label>`).join("");

const screens = {
  lists: `<div data-role="navbar"><ul><li><a class="ui-btn-active">Parts</a></li><li><a>Jobs</a></li><li><a>Bills</a></li></ul></div>
    <ul data-role="listview" data-inset="true" data-split-icon="gear"><li data-role="list-divider">Brakes</li>
      <li><a>Pads <span class="ui-li-count">12</span></a></li><li><a>Cables</a><a>Settings of cables</a></li><li>No discs left</li></ul>
    <div data-role="collapsibleset"><div data-role="collapsible"><h3>Wheels</h3>Rims</div><div data-role="collapsible"><h3>Chains</h3>Links</div></div>
    <div class="ui-grid-b">${["a", "b", "c"].map((block) => `<div class="ui-block-${block}"><div class="ui-bar ui-bar-a stand">Stand ${block}</div></div>`).join("")}</div>
    <div class="ui-grid-a">${["a", "b"].map((block) => `<div class="ui-block-${block}"><div class="ui-bar ui-bar-a">Shelf ${block}</div></div>`).join("")}</div>
    <p>Ask <span class="help">a mechanic</span> for more.</p>`,
  form: `<input type="search" value="spoke" placeholder="Find a part"><label for="owner">Owner</label><input id="owner">
    <label for="size">Size</label><select id="size"><option>Small<option>Large</select>
    <label for="rush">Rush job</label><input type="checkbox" data-role="flipswitch" id="rush">
    <label for="bar">Pressure</label><input type="range" id="bar" min="0" max="9" value="3">
    <fieldset data-role="controlgroup" data-type="horizontal">${choices("radio", ["Road", "Gravel"])}</fieldset>
    <fieldset data-role="controlgroup">${choices("checkbox", ["Wash", "Oil"])}</fieldset><input type="button" value="Book in">`,
};

function addScript(src) {
  return new Promise((onload) =>
    document.head.append(Object.assign(document.createElement("script"), { src, onload })),
  );
}

addStyles("/lab/census/node_modules/jquery-mobile/dist/jquery.mobile.min.css");
document.body.innerHTML = `<div data-role="page"><div data-role="header"><a data-icon="bars" data-iconpos="notext">Menu</a><h1>Bike shop</h1>
  <a data-icon="plus">New</a></div><div class="ui-content">${screens[screen]}</div></div>`;
await addScript("/lab/census/node_modules/jquery/dist/jquery.min.js");
const $ = window.jQuery;
const acting = ".ui-header a, .ui-navbar a, .ui-listview a, .stand, .help, [type=button]";
$(document)
  .on("click", acting, (event) => note(`button ${$(acting).index(event.currentTarget)}`))
  .on("slidestart", () => note("pressure"))
  .on("pageshow", ready);
await addScript("/lab/census/node_modules/jquery-mobile/dist/jquery.mobile.min.js");
