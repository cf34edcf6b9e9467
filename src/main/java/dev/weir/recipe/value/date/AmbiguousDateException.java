package dev.weir.recipe.value.date;

/** A text reads as a date, but may mean more than one. The message follows the quoted text. */
final class AmbiguousDateException extends RuntimeException {
  private static final long serialVersionUID = 1;

  AmbiguousDateException(String why) {
    super(why, null, false, false);
  }
}
