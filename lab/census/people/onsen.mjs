import "onsenui/js/onsenui.js";
import "./markup.mjs";
