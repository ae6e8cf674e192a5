export { showHome as showInbox } from "./home.js";
