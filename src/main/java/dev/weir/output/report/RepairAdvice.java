package dev.weir.output.report;

import dev.weir.url.Url;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Words the {@code weir repair} commands that follow a warning, ready to be pasted into a shell.
 * What is not known stands in capitals, and a last line explains it.
 *
 * @param recipe the recipe's file, if it is known
 * @param options those that follow the page, each word by itself
 * @param knowsBefore the options say where the earlier state is
 */
public record RepairAdvice(@Nullable String recipe, List<String> options, boolean knowsBefore) {
  /** For a recipe in a service, whose files and options only the service knows. */
  public static final RepairAdvice UNKNOWN = new RepairAdvice(null, List.of(), false);

  private static final Pattern PLAIN = Pattern.compile("[\\w@%+:,./-][\\w@%+=:,./-]*");
  private static final int PAGES_SHOWN = 3;

  /** A command for each of the first few pages; none without a page. */
  public List<String> lines(Collection<String> pages) {
    if (pages.isEmpty()) {
      return List.of();
    }
    List<String> lines =
        new ArrayList<>(List.of("If the site has changed, this proposes a mended recipe:"));
    List<String> shown =
        pages.stream().map(RepairAdvice::usable).distinct().limit(PAGES_SHOWN).toList();
    shown.forEach(page -> lines.add("  " + command(page)));
    List<String> legend = new ArrayList<>();
    if (recipe == null) {
      legend.add("RECIPE is the recipe's file");
    }
    if (shown.contains("PAGE")) {
      legend.add("PAGE is a page that lacks the values");
    }
    if (!knowsBefore) {
      legend.add("OLD is a saved copy of the page, or results from before the change");
    }
    if (options.stream().anyMatch(word -> word.endsWith(Url.REDACTED))) {
      legend.add(Url.REDACTED + " is the secret that you gave");
    }
    if (!legend.isEmpty()) {
      lines.add("  " + String.join("; ", legend) + ".");
    }
    return lines;
  }

  /** A URL that has been shortened, or has lost a secret, would load another page. */
  private static String usable(String page) {
    return Url.parse(page) == null || page.endsWith("…") || page.contains(Url.REDACTED)
        ? "PAGE"
        : page;
  }

  private String command(String page) {
    String file = recipe == null ? "RECIPE" : recipe.startsWith("-") ? "./" + recipe : recipe;
    List<String> words = new ArrayList<>(List.of("weir", "repair", file, page));
    if (!knowsBefore) {
      words.addAll(List.of("--before", "OLD"));
    }
    words.addAll(options);
    return words.stream().map(RepairAdvice::quoted).collect(Collectors.joining(" "));
  }

  /** A site chooses the URLs of its links, so nothing in a word may mean anything to a shell. */
  private static String quoted(String word) {
    return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
