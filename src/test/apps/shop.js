// What both apps share. The last part of the path names the view: list, search, more or scroll.
export const view = location.pathname.split("/").pop();

/** A page of products: {products, last}. The API also gets the parameters of the app's own URL. */
export async function load(page, query) {
  const parameters = new URLSearchParams(location.search);
  parameters.set("page", page);
  parameters.set("q", query);
  return (await fetch("/api/products?" + parameters)).json();
}

/** Runs `seen` whenever the element is in view, and gives the function that ends that. */
export function whenInView(element, seen) {
  const observer = new IntersectionObserver(([entry]) => entry.isIntersecting && seen());
  observer.observe(element);
  return () => observer.disconnect();
}
