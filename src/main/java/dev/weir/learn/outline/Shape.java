package dev.weir.learn.outline;

import java.util.List;

/**
 * The structure of an element as a set of features: the tags and classes in it, and which tag
 * stands in which. The features are hashed into a fixed number of bits, so comparing two elements
 * takes the same time whatever their size.
 */
public final class Shape {
  private static final int BITS = 1024;

  private final long[] bits = new long[BITS / Long.SIZE];

  /** The features that at least half of these shapes have. */
  public static Shape usual(List<Shape> shapes) {
    int[] counts = new int[BITS];
    for (Shape shape : shapes) {
      for (int word = 0; word < shape.bits.length; word++) {
        for (long rest = shape.bits[word]; rest != 0; rest &= rest - 1) {
          counts[word * Long.SIZE + Long.numberOfTrailingZeros(rest)]++;
        }
      }
    }
    Shape usual = new Shape();
    for (int bit = 0; bit < BITS; bit++) {
      if (2 * counts[bit] >= shapes.size()) {
        usual.set(bit);
      }
    }
    return usual;
  }

  /** From 0 for no feature in common to 1 for the same features: their cosine similarity. */
  public double likeness(Shape other) {
    int shared = 0;
    int own = 0;
    int others = 0;
    for (int word = 0; word < bits.length; word++) {
      shared += Long.bitCount(bits[word] & other.bits[word]);
      own += Long.bitCount(bits[word]);
      others += Long.bitCount(other.bits[word]);
    }
    return shared == 0 ? 0 : shared / Math.sqrt((double) own * others);
  }

  void add(String first, String second) {
    int hash = (first.hashCode() * 92_821 + second.hashCode()) * 0x9E3779B9;
    set((hash >>> 16) % BITS);
  }

  void addAll(Shape other) {
    for (int word = 0; word < bits.length; word++) {
      bits[word] |= other.bits[word];
    }
  }

  private void set(int bit) {
    bits[bit / Long.SIZE] |= 1L << (bit % Long.SIZE);
  }
}
