import { Suspense } from "react";
import List from "../../list";
import { products } from "../../products";

export const dynamic = "force-dynamic";

// The featured product is sent first, so the list holds only a reference to it.
async function Late() {
  await new Promise((done) => setTimeout(done, 200));
  return <List featured={products[3]} products={products} />;
}

export default function Page() {
  return (
    <Suspense fallback="Loading">
      <Late />
    </Suspense>
  );
}
