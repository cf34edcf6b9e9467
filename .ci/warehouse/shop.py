"""A shop of two lists, with the markup that the guide's recipe reads, and what each system should then hold."""

import dataclasses
import datetime
import html
import threading
from decimal import Decimal


@dataclasses.dataclass(frozen=True)
class Product:
    path: str
    title: str
    price: Decimal
    in_stock: bool
    released: datetime.date
    updated: datetime.datetime
    tags: tuple
    seller: str
    reviews: int

    @staticmethod
    def numbered(n):
        return Product(
            "/lamps" if n % 2 else "/chairs",
            f"Größe {n}: \"O'Hara\" \\ <b> 🪑",
            # More digits than a floating-point number holds.
            Decimal("12345678901234567.89") if n == 1 else Decimal(n * 137) / 100,
            n % 3 != 0,
            datetime.date(2024, 1, 1) + datetime.timedelta(days=n),
            datetime.datetime(2026, 2, 27, 1, 30, tzinfo=datetime.timezone.utc) + datetime.timedelta(hours=n),
            ("led", "a,b {c}", "NULL")[: n % 4],
            ("Ann", "Bob", "Cy")[n % 5 % 3],
            2**53 + n,
        )

    def markup(self, sku):
        updated = self.updated.astimezone(datetime.timezone(datetime.timedelta(hours=2))).isoformat()
        return f"""<div class=product data-sku="{sku}" data-in-stock="{'yes' if self.in_stock else 'no'}">
          <h2>{html.escape(self.title)}</h2> <p class=price>${self.price:,.2f}</p>
          <p class=released>{self.released:%d %B %Y}</p> <p class=updated>{updated}</p>
          {''.join(f'<i class=tag>{tag}</i>' for tag in self.tags)}
          <p class=seller>{self.seller}</p> <p class=reviews>{self.reviews}</p></div>"""


class Shop:
    def __init__(self, size):
        self.products = {f"A{n}": Product.numbered(n) for n in range(1, size + 1)}
        # While a product moves, its old list may still show it.
        self.leftovers = {}
        self.loads = {"/lamps": 0, "/chairs": 0}
        self.lock = threading.Lock()
        self.pages = {path: lambda path=path: self.page(path) for path in self.loads}

    def page(self, path):
        with self.lock:
            self.loads[path] += 1
            shown = [*self.products.items(), *self.leftovers.items()]
        return "".join(product.markup(sku) for sku, product in shown if product.path == path)

    def change(self, sku, **fields):
        self.products[sku] = dataclasses.replace(self.products[sku], **fields)

    def rows(self, address):
        """Each product as [sku, url, title, price, inStock, released, updatedAt, tags, seller's name, reviews]."""
        return sorted(
            [sku, address + p.path, p.title, p.price, p.in_stock, str(p.released), p.updated.timestamp(), [*p.tags], p.seller, p.reviews]
            for sku, p in self.products.items()
        )

    def by_seller(self, wanted):
        sellers = {}
        for product in filter(wanted, self.products.values()):
            sellers.setdefault(product.seller, []).append(product)
        return sorted(sellers.items())
