package dev.weir.learn.likeness;

/** How close a text is to an earlier value, from the farthest to the closest. */
public enum Sameness {
  OTHER(0),
  /** The value with a few words more or less, or another time on the same day. */
  NEAR(0.45),
  /** A long text that has most of its old words. */
  EDITED(0.65),
  /** The same but for case and punctuation, or the same number, instant or address. */
  RESPELLED(0.85),
  EXACT(1);

  private final double weight;

  Sameness(double weight) {
    this.weight = weight;
  }

  public double weight() {
    return weight;
  }

  public boolean isSame() {
    return this == EXACT || this == RESPELLED;
  }
}
