// Serves the built apps and their API on free loopback ports, and prints their origins on one line.
// The argument is the number of ports, by default 1.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";

const PAGES = 4;
const PER_PAGE = 20;
const TYPES = { js: "text/javascript", css: "text/css" };
const built = (path) => readFileSync(new URL("dist" + path, import.meta.url));

/** Product N of shelf S is called "S lamp N" or "S chair N", and costs N.50. */
function products({ shelf = "0", page, q }) {
  const all = Array.from({ length: PAGES * PER_PAGE }, (_, n) => ({
    name: `${shelf} ${n % 10 ? "chair" : "lamp"} ${n}`,
    price: `${n}.50`,
    image: `/images/${shelf}-${n}.svg`,
  })).filter((product) => product.name.includes(q));
  return { products: all.slice((page - 1) * PER_PAGE, page * PER_PAGE), last: page * PER_PAGE >= all.length };
}

function serve(request, response) {
  const url = new URL(request.url, "http://localhost");
  const parameters = Object.fromEntries(url.searchParams);
  const send = (type, cache, body) =>
    response.writeHead(200, { "Content-Type": type, "Cache-Control": cache }).end(body);
  const [, folder, name] = url.pathname.split("/");
  if (folder === "api") {
    const body = JSON.stringify(products(parameters));
    setTimeout(() => send("application/json", "no-store", body), Number(parameters.delay ?? 50));
  } else if (folder === "assets") {
    send(TYPES[name.split(".").pop()], "max-age=31536000, immutable", built("/assets/" + name));
  } else if (folder === "images") {
    send("image/svg+xml", "max-age=3600", "<svg xmlns='http://www.w3.org/2000/svg'/>");
  } else if (folder === "react" || folder === "vue") {
    send("text/html; charset=utf-8", "no-cache", built(`/${folder}/index.html`));
  } else {
    response.writeHead(404).end();
  }
}

const servers = Array.from({ length: Number(process.argv[2] ?? 1) }, () => createServer(serve));
await Promise.all(servers.map((server) => once(server.listen(0, "127.0.0.1"), "listening")));
console.log(servers.map((server) => `http://127.0.0.1:${server.address().port}`).join(" "));
