package dev.weir.document.content;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Finds the lines of a page that its labelled text was made from. */
final class LineLabels {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]+");
  private static final int RUN = 3;

  private LineLabels() {}

  static List<String> words(String text) {
    return WORD.matcher(text.toLowerCase(Locale.ROOT)).results().map(MatchResult::group).toList();
  }

  /**
   * For each line, the share of it that is in the text. What the page has more often than the text
   * counts for the first lines that the rules have chosen.
   */
  static double[] of(List<Line> lines, String text) {
    Map<List<String>, Integer> runs = new HashMap<>();
    List<String> wanted = words(text);
    for (int i = 0; i + RUN <= wanted.size(); i++) {
      runs.merge(wanted.subList(i, i + RUN), 1, Integer::sum);
    }
    Map<List<String>, Integer> wholeLines = new HashMap<>();
    text.lines().forEach(line -> wholeLines.merge(words(line), 1, Integer::sum));
    List<String> all = new ArrayList<>();
    int[] starts = new int[lines.size() + 1];
    for (int i = 0; i < lines.size(); i++) {
      all.addAll(words(lines.get(i).text));
      starts[i + 1] = all.size();
    }
    boolean[] found = new boolean[all.size()];
    double[] labels = new double[lines.size()];
    // Long lines go first, so that a heading or a teaser cannot use up the runs of a paragraph.
    for (int round = 0; round < 4; round++) {
      for (int i = 0; i < lines.size(); i++) {
        int length = starts[i + 1] - starts[i];
        if ((lines.get(i).drafted ? 0 : 2) + (length >= 4 * RUN ? 0 : 1) == round) {
          match(all, starts[i], starts[i + 1], runs, found);
          labels[i] = take(wholeLines, all.subList(starts[i], starts[i + 1])) ? 1 : 0;
        }
      }
    }
    for (int i = 0; i < lines.size(); i++) {
      double count = 0;
      for (int at = starts[i]; at < starts[i + 1]; at++) {
        count += found[at] ? 1 : 0;
      }
      labels[i] = Math.max(labels[i], count / Math.max(1, starts[i + 1] - starts[i]));
    }
    return labels;
  }

  /** Marks the runs that start in a line, unless they are so few that they match by chance. */
  private static void match(
      List<String> all, int from, int to, Map<List<String>, Integer> runs, boolean[] found) {
    List<Integer> matches = new ArrayList<>();
    for (int at = from; at < to && at + RUN <= all.size(); at++) {
      if (runs.getOrDefault(all.subList(at, at + RUN), 0) > 0) {
        matches.add(at);
      }
    }
    if (3 * matches.size() >= to - from) {
      for (int at : matches) {
        if (take(runs, all.subList(at, at + RUN))) {
          Arrays.fill(found, at, at + RUN, true);
        }
      }
    }
  }

  private static boolean take(Map<List<String>, Integer> counts, List<String> words) {
    return counts.merge(words, -1, Integer::sum) >= 0;
  }
}
