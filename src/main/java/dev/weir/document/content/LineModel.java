package dev.weir.document.content;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Small decision trees whose answers add up to the log-odds that a line is content. {@code
 * LineModelTrainer}, among the tests, writes them as text with one node on a line. A question such
 * as {@code line.links < 0.5} is followed by its tree for yes and then its tree for no, and a leaf
 * is a number. Immutable.
 */
final class LineModel {
  private static final int LEAF = -1;

  /** By node, the feature that it asks about. */
  private final int[] features;

  /** By node, a question's limit or a leaf's answer. */
  private final float[] values;

  /** By node, the first node after its subtree. */
  private final int[] ends;

  private final int[] roots;

  private static final class Shipped {
    static final LineModel MODEL = read("line-model.txt");
  }

  LineModel(String text) {
    List<String> names = LineFeatures.names();
    List<String> nodes =
        text.lines().filter(line -> !line.isBlank() && !line.startsWith("#")).toList();
    features = new int[nodes.size()];
    values = new float[nodes.size()];
    ends = new int[nodes.size()];
    for (int i = nodes.size() - 1; i >= 0; i--) {
      String node = nodes.get(i).strip();
      int space = node.indexOf(' ');
      features[i] = space < 0 ? LEAF : names.indexOf(node.substring(0, space));
      if (space >= 0 && features[i] < 0) {
        throw new IllegalArgumentException("The model asks about an unknown feature: " + node);
      }
      values[i] = Float.parseFloat(node.substring(node.lastIndexOf(' ') + 1));
      ends[i] = space < 0 ? i + 1 : ends[ends[i + 1]];
    }
    roots = IntStream.iterate(0, root -> root < ends.length, root -> ends[root]).toArray();
  }

  static LineModel shipped() {
    return Shipped.MODEL;
  }

  private static LineModel read(String resource) {
    try (InputStream in = requireNonNull(LineModel.class.getResourceAsStream(resource), resource)) {
      return new LineModel(new String(in.readAllBytes(), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The chance, from 0 to 1, that a line with these {@link LineFeatures} is content. */
  double chance(float[] line) {
    double odds = 0;
    for (int root : roots) {
      int node = root;
      while (features[node] != LEAF) {
        node = line[features[node]] < values[node] ? node + 1 : ends[node + 1];
      }
      odds += values[node];
    }
    return 1 / (1 + Math.exp(-odds));
  }
}
