import { useEffect, useRef, useState } from "react";
import { createRoot } from "react-dom/client";
import { load, view, whenInView } from "../shop.js";

function Shop() {
  const [typed, setTyped] = useState("");
  const [wanted, setWanted] = useState({ page: 1, query: "" });
  const [shown, setShown] = useState({ products: [], last: true });
  const end = useRef(null);
  const loading = shown.wanted !== wanted;
  const more = () => setWanted({ ...wanted, page: wanted.page + 1 });
  const search = (event) => {
    event.preventDefault();
    setWanted({ page: 1, query: typed });
  };

  useEffect(() => {
    load(wanted.page, wanted.query).then(({ products, last }) =>
      setShown((old) => ({
        wanted,
        last,
        products: wanted.page > 1 ? [...old.products, ...products] : products,
      })),
    );
  }, [wanted]);
  useEffect(() => {
    if (view === "scroll" && !loading && !shown.last) return whenInView(end.current, more);
  });

  return (
    <main>
      {view === "search" && (
        <form onSubmit={search}>
          <input id="q" value={typed} onChange={(event) => setTyped(event.target.value)} />
        </form>
      )}
      {shown.products.map((product) => (
        <article className="product" key={product.name}>
          <img src={product.image} alt="" />
          <b className="name">{product.name}</b> <span className="price">${product.price}</span>
        </article>
      ))}
      {view === "more" && !shown.last && (
        <button className="more" disabled={loading} onClick={more}>Load more</button>
      )}
      <p ref={end}>{loading ? "Loading…" : "·"}</p>
    </main>
  );
}

createRoot(document.getElementById("root")).render(<Shop />);
