package dev.weir.extract.html;

/** The page needs a rule of HTML that {@link DirectParser} leaves to jsoup. */
public final class Irregular extends RuntimeException {
  Irregular(String what) {
    super(what, null, false, false);
  }

  static void unless(boolean regular, String what) {
    if (!regular) {
      throw new Irregular(what);
    }
  }
}
