package dev.weir.document.html;

/** The page needs a rule of HTML that {@link DirectParser} leaves to jsoup. */
public final class IrregularPage extends RuntimeException {
  IrregularPage(String what) {
    super(what, null, false, false);
  }

  static void unless(boolean regular, String what) {
    if (!regular) {
      throw new IrregularPage(what);
    }
  }
}
