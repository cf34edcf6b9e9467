package dev.weir.document.html;

import dev.weir.document.partial.Projection;
import java.util.List;
import org.jsoup.nodes.Attributes;
import org.jspecify.annotations.Nullable;

/**
 * The attributes of a start tag, as places in the page. Only those that are asked for are decoded.
 */
final class RawAttributes implements Projection.Written {
  /** For each attribute: the start and end of its name, and those of its value. */
  static final int PLACES = 4;

  /** As the start of a value, for an attribute that has none. */
  static final int NO_VALUE = -1;

  private final Tokenizer tokens;
  private final int[] places;
  private final boolean inSvg;

  /** Kept, as formatting may be opened again any number of times. */
  private @Nullable Attributes all;

  private @Nullable Attributes some;

  RawAttributes(Tokenizer tokens, int[] places, boolean inSvg) {
    this.tokens = tokens;
    this.places = places;
    this.inSvg = inSvg;
  }

  @Override
  public boolean mayHold(String name, String text) {
    for (int at = 0; at < places.length; at += PLACES) {
      if (isNamed(at, name)) {
        return text.isEmpty() || tokens.page.mayHold(places[at + 2], places[at + 3], text);
      }
    }
    return false;
  }

  Attributes all() {
    if (all != null) {
      return all.clone();
    }
    all = new Attributes();
    for (int at = 0; at < places.length; at += PLACES) {
      decode(at, all);
    }
    return all;
  }

  /** Those with one of these names, which are the same at each call; null if there are none. */
  @Nullable Attributes only(List<String> names) {
    if (some != null) {
      return some.clone();
    }
    for (int at = 0; at < places.length; at += PLACES) {
      for (int i = 0; i < names.size(); i++) {
        if (isNamed(at, names.get(i))) {
          some = some == null ? new Attributes() : some;
          decode(at, some);
        }
      }
    }
    return some;
  }

  private boolean isNamed(int at, String name) {
    return places[at + 1] - places[at] == name.length() && tokens.page.spells(places[at], name);
  }

  /** Of two attributes with one name, the first counts. */
  private void decode(int at, Attributes into) {
    MarkupName name = MarkupName.of(tokens.page, places[at], places[at + 1]);
    String key = inSvg ? name.inSvg(tokens.jsoupCalls).attribute() : name.text;
    if (!into.hasKey(key)) {
      int start = places[at + 2];
      into.add(key, start == NO_VALUE ? null : tokens.value(start, places[at + 3], true));
    }
  }
}
