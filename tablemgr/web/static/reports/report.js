// The bar of the pages that the server draws.

import { request } from "../shared/api.js";
import { byId } from "../shared/dom.js";

// In the tablet's frame the way back is the tablet's own, and its dealer stays signed in.
document.body.classList.toggle("framed", window.top !== window);

// On a phone the reports' names are one row, which scrolls.
const tab = document.querySelector(".tabs [aria-current]");
tab?.parentElement.scrollTo({ left: tab.offsetLeft - (innerWidth - tab.offsetWidth) / 2 });
byId("print")?.addEventListener("click", () => window.print());
byId("sign-out")?.addEventListener("click", () => {
  const reload = () => location.replace(location.pathname.replace(/\/unshown$/, ""));
  request("DELETE", "/session").then(reload, reload);
});
