package dev.weir.learn.likeness;

import java.util.Set;
import java.util.stream.Stream;

/**
 * Gives a place points for each way in which it is like the place that a field came from, as Similo
 * does for the elements of a test script. No single sign is enough: a shared class, label or name
 * gives 2 or 3 points, and a place on an unchanged page gets about 10.
 */
public final class Likeness {
  private static final Set<String> PRESENT_PRICE =
      Set.of("price", "product", "current", "final", "now", Words.SALE);

  private final Profile old;
  private final Set<String> field;

  /** For the field with this name, whose value stood in the place {@code old}. */
  public Likeness(String field, Profile old) {
    this.old = old;
    this.field = Words.of(field);
  }

  public double of(Profile place) {
    return tag(place)
        + names(place)
        + label(place)
        + fieldName(place)
        + setting(place)
        + standing(place);
  }

  /** Whether the place goes by the field's whole name, as {@code <meta name=author>} does. */
  public boolean isNamed(Profile place) {
    return Words.share(field, place.names()) == 1 || Words.share(field, place.label().words()) == 1;
  }

  /** Whether the place has the old one's label, or a shorter one: "Height" for "Listed height". */
  public boolean hasOldLabel(Profile place) {
    return old.label().marked()
        && place.label().marked()
        && Words.share(place.label().words(), old.label().words()) == 1;
  }

  /** Whether both places have a label, and the two have no word in common. */
  public boolean hasOtherLabel(Profile place) {
    return old.label().marked()
        && place.label().marked()
        && Words.overlap(old.label().words(), place.label().words()) == 0;
  }

  /** Whether the field is for a reduced price, and nothing marks the place as one. */
  public boolean lacksSale(Profile place) {
    return field.contains(Words.SALE)
        && Stream.of(place.names(), place.context(), place.label().words())
            .noneMatch(words -> words.contains(Words.SALE));
  }

  private double tag(Profile place) {
    // What a page shows and what it says to machines often differ in wording.
    double points = old.isShown() == place.isShown() ? 0 : old.isShown() ? -1.5 : -0.7;
    if (!old.attribute().isEmpty() && old.attribute().equals(place.attribute())) {
      points += 0.5;
    }
    if (old.tag().isEmpty() || !old.tag().equals(place.tag())) {
      return points + (isHeading(old) && isHeading(place) ? 0.8 : 0);
    }
    return points
        + switch (place.tag()) {
          case "h1" -> 2;
          case "h2", "h3", "h4", "time", "img", "title", "address" -> 1.2;
          default -> 0.4;
        };
  }

  private static boolean isHeading(Profile place) {
    return place.tag().matches("h[1-4]");
  }

  private double names(Profile place) {
    double own = 3 * Words.overlap(old.names(), place.names());
    double movedUp = 1.5 * Words.share(old.names(), place.context());
    double movedDown = 1.5 * Words.share(old.context(), place.names());
    return Math.max(own, Math.max(movedUp, old.names().isEmpty() ? movedDown : 0))
        + Words.overlap(old.context(), place.context());
  }

  private double label(Profile place) {
    Profile.Label before = old.label();
    Profile.Label now = place.label();
    double overlap = Words.overlap(before.words(), now.words());
    if (overlap == 1) {
      return before.marked() || now.marked() ? 3.5 : 2;
    } else if (hasOldLabel(place)) {
      return 2.5;
    } else if (before.marked() && now.marked()) {
      return overlap == 0 ? -2.5 : 3.5 * overlap - 1.2;
    }
    return before.marked() ? 2 * Words.overlap(before.words(), place.names()) : 0;
  }

  private double fieldName(Profile place) {
    boolean isTitle = field.contains(Words.TITLE) || field.equals(Words.NAME);
    double heading = isTitle && isHeading(place) ? 1 : 0;
    double own =
        Math.max(Words.overlap(field, place.names()), Words.overlap(field, place.label().words()));
    if (place.label().marked() && place.label().words().equals(field) && !old.label().marked()) {
      return 4.5; // With an old label to compare, these points have been given already.
    }
    return heading * (place.tag().equals("h1") ? 3.5 : 1.5)
        + Math.max(2 * own, Words.share(field, place.context())) / (1 + heading);
  }

  private double setting(Profile place) {
    Profile.Setting before = old.setting();
    Profile.Setting now = place.setting();
    if (before == null || now == null) {
      return 0;
    }
    boolean samePath = before.tagPath() == now.tagPath();
    return (samePath ? 1 : 0)
        + (samePath && before.onlyOnPath() && now.onlyOnPath() ? 1.5 : 0)
        + (samePath && before.position() == now.position() ? 0.7 : 0)
        + (before.fullPath() == now.fullPath() ? 2 : 0)
        + (!before.after().isEmpty() && before.after().equals(now.after()) ? 1.2 : 0);
  }

  /** Takes points from a place that shows another kind of value, or that of another record. */
  private double standing(Profile place) {
    boolean wasFormer = old.isFormer() || field.contains(Words.FORMER);
    double points = wasFormer && place.isFormer() ? 2 : 0;
    if (wasFormer != place.isFormer()) {
      // A style sheet may strike a place out, but hardly one that is called just "price".
      points -= wasFormer && !PRESENT_PRICE.containsAll(place.names()) ? 4 : 12;
    }
    points -= lacksSale(place) ? 3 : 0;
    if (place.region() != old.region() && !field.contains(Words.RELATED)) {
      points -=
          switch (place.region()) {
            case MARGIN -> 1;
            case RELATED -> 5;
            case MAIN, STRUCK_OUT -> 0;
          };
    }
    return points;
  }
}
