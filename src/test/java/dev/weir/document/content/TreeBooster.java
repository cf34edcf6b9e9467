package dev.weir.document.content;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;

/**
 * Gradient boosting with the logistic loss: each tree is fitted to what the trees before it get
 * wrong. The same examples always give the same trees, in the text form of {@link LineModel}.
 */
final class TreeBooster {
  private static final int TREES = 150;
  private static final int DEPTH = 5;
  private static final double RATE = 0.1;

  /** The share of the features that each question may choose from. */
  private static final double FEATURE_SHARE = 0.1;

  /** Draws the answers of leaves with little weight towards zero. A page weighs about 1. */
  private static final double DAMPING = 0.7;

  /** The least weight of doubtful lines on each side of a question, which keeps it general. */
  private static final double LEAST_WEIGHT = 0.15;

  private static final int MOST_LIMITS = 31;

  /** A line's features, the share of it that is content, and how much it counts. */
  @SuppressWarnings("ArrayRecordComponent") // Examples are never compared.
  record Example(float[] features, double label, double weight) {}

  private final List<Example> examples;
  private final List<String> names;
  private final Random random = new Random(1);
  private final StringBuilder text = new StringBuilder();

  /** By feature, the limits that a question may use. */
  private final float[][] limits;

  /** By feature and example, how many limits the value reaches. */
  private final byte[][] bins;

  private final double[] odds;
  private final double[] slopes;
  private final double[] curvatures;

  private TreeBooster(List<Example> examples, List<String> names) {
    this.examples = examples;
    this.names = names;
    this.limits = new float[names.size()][];
    this.bins = new byte[names.size()][examples.size()];
    this.odds = new double[examples.size()];
    this.slopes = new double[examples.size()];
    this.curvatures = new double[examples.size()];
    for (int feature = 0; feature < names.size(); feature++) {
      limits[feature] = limitsOf(feature);
      for (int i = 0; i < examples.size(); i++) {
        int at = Arrays.binarySearch(limits[feature], examples.get(i).features()[feature]);
        bins[feature][i] = (byte) (at < 0 ? -at - 1 : at + 1);
      }
    }
  }

  static String train(List<Example> examples, List<String> names) {
    return new TreeBooster(examples, names).boost();
  }

  /** Round numbers that are spread evenly over the values above the least one. */
  private float[] limitsOf(int feature) {
    double[] values =
        examples.stream().mapToDouble(example -> example.features()[feature]).sorted().toArray();
    double[] above = Arrays.stream(values).filter(value -> value > values[0]).toArray();
    double[] chosen =
        IntStream.range(0, above.length == 0 ? 0 : MOST_LIMITS)
            .mapToDouble(i -> above[i * above.length / MOST_LIMITS])
            .map(value -> BigDecimal.valueOf(value).round(new MathContext(2)).doubleValue())
            .distinct()
            .toArray();
    float[] result = new float[chosen.length];
    for (int i = 0; i < chosen.length; i++) {
      result[i] = (float) chosen[i];
    }
    return result;
  }

  private String boost() {
    for (int tree = 0; tree < TREES; tree++) {
      for (int i = 0; i < examples.size(); i++) {
        Example example = examples.get(i);
        double chance = 1 / (1 + Math.exp(-odds[i]));
        slopes[i] = example.weight() * (example.label() - chance);
        curvatures[i] = example.weight() * chance * (1 - chance);
      }
      text.append('\n');
      grow(IntStream.range(0, examples.size()).toArray(), 0);
    }
    return text.toString();
  }

  private record Split(int feature, int bin, double gain) {}

  private void grow(int[] members, int depth) {
    double slope = 0;
    double curvature = 0;
    for (int i : members) {
      slope += slopes[i];
      curvature += curvatures[i];
    }
    Split best = new Split(-1, 0, worth(slope, curvature));
    for (int feature = 0; depth < DEPTH && feature < names.size(); feature++) {
      if (random.nextDouble() < FEATURE_SHARE) {
        Split split = bestSplit(members, feature, slope, curvature);
        best = split.gain() > best.gain() ? split : best;
      }
    }
    text.append(" ".repeat(depth));
    if (best.feature() < 0) {
      double answer = RATE * slope / (curvature + DAMPING);
      text.append(String.format(Locale.ROOT, "%.3f\n", answer));
      for (int i : members) {
        odds[i] += answer;
      }
      return;
    }
    int bin = best.bin();
    byte[] column = bins[best.feature()];
    text.append(names.get(best.feature()) + " < " + limits[best.feature()][bin] + "\n");
    grow(Arrays.stream(members).filter(i -> column[i] <= bin).toArray(), depth + 1);
    grow(Arrays.stream(members).filter(i -> column[i] > bin).toArray(), depth + 1);
  }

  private Split bestSplit(int[] members, int feature, double slope, double curvature) {
    double[] binSlopes = new double[MOST_LIMITS + 1];
    double[] binCurvatures = new double[MOST_LIMITS + 1];
    byte[] column = bins[feature];
    for (int i : members) {
      binSlopes[column[i]] += slopes[i];
      binCurvatures[column[i]] += curvatures[i];
    }
    Split best = new Split(feature, 0, 0);
    double yesSlope = 0;
    double yesCurvature = 0;
    for (int bin = 0; bin < limits[feature].length; bin++) {
      yesSlope += binSlopes[bin];
      yesCurvature += binCurvatures[bin];
      double noCurvature = curvature - yesCurvature;
      double gain = worth(yesSlope, yesCurvature) + worth(slope - yesSlope, noCurvature);
      if (Math.min(yesCurvature, noCurvature) >= LEAST_WEIGHT && gain > best.gain()) {
        best = new Split(feature, bin, gain);
      }
    }
    return best;
  }

  /** How much a leaf with these totals lowers the loss. */
  private static double worth(double slope, double curvature) {
    return slope * slope / (curvature + DAMPING);
  }
}
