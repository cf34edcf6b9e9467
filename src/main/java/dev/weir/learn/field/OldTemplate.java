package dev.weir.learn.field;

import dev.weir.learn.history.Reading;
import dev.weir.learn.likeness.Likeness;
import dev.weir.learn.likeness.OldValue;
import dev.weir.learn.likeness.Profile;
import dev.weir.learn.likeness.Sameness;
import dev.weir.learn.likeness.Survey;
import dev.weir.learn.page.Sample;

/** What the old copy shows about the places that a field should not move to. */
final class OldTemplate {
  /** A value of this length is the field's own wherever it stands. */
  private static final int UNMISTAKABLE = 20;

  private final FieldPast past;
  private final Likeness likeness;
  private final boolean isUnchanged;

  OldTemplate(FieldPast past, Likeness likeness) {
    this.past = past;
    this.likeness = likeness;
    isUnchanged =
        past.copy != null
            && Survey.of(past.copy).sharesTemplate(Survey.of(past.rows.get(0).now().page()));
  }

  /** Whether the page still has the copy's template. Without a copy, there is no telling. */
  boolean isUnchanged() {
    return isUnchanged;
  }

  /**
   * Whether the old copy had the option's place too, beside the field's own. If that place gave
   * another value, it is another field. If it gave the same, as a meta tag may, it can stand in
   * after a redesign. On an unchanged template, it would only fill the gap on a page that has no
   * such value.
   */
  boolean usesOtherwise(Judge.Option option) {
    if (past.copy == null || !hadPlace(past.copy, option.place())) {
      return false;
    }
    boolean keepsValue = option.kept() >= 0.5;
    FieldPast.Example example = past.examples.get(0);
    String value = example.reading().text();
    Reading then = example.trace().read(option.query());
    if (!then.isFilled()) {
      return isUnchanged && !keepsValue && option.place().setting() != null;
    } else if (new OldValue(value, past.locales).compare(then.text()) == Sameness.OTHER) {
      return isUnchanged || !keepsValue;
    }
    boolean isClear = likeness.isNamed(option.place()) || value.length() >= UNMISTAKABLE;
    return isUnchanged && !(keepsValue && isClear);
  }

  /** For a value in JSON, only running its query on the copy can tell. */
  private boolean hadPlace(Sample copy, Profile place) {
    return place.setting() == null
        || (Survey.of(copy).hasCounterpart(place)
            && past.places().stream().noneMatch(place::isCounterpartOf));
  }
}
