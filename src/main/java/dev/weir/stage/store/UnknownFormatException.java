package dev.weir.stage.store;

/** A later release stored this value. It is never guessed at or skipped, so the instance stops. */
public final class UnknownFormatException extends IllegalStateException {
  UnknownFormatException(String what) {
    super(
        "an internal topic or store holds %s, which this release does not know; run the release that wrote it, or a later one"
            .formatted(what));
  }
}
