import { Store } from "./store.js";

const KEY = "weir.theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** "light" or "dark": the user's choice, or else the system's. */
export const theme = new Store("");

function apply() {
  const scheme = localStorage.getItem(KEY) ?? (systemIsDark.matches ? "dark" : "light");
  document.documentElement.style.colorScheme = scheme;
  theme.set(scheme);
}

/** Going back to the system's scheme follows the system again. */
export function toggleTheme() {
  const other = theme.value === "dark" ? "light" : "dark";
  if ((other === "dark") === systemIsDark.matches) {
    localStorage.removeItem(KEY);
  } else {
    localStorage.setItem(KEY, other);
  }
  apply();
}

systemIsDark.addEventListener("change", apply);
apply();
