package dev.weir.learn.history;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.document.Match;
import dev.weir.learn.page.Sample;
import dev.weir.learn.spot.Spots;
import java.util.Set;
import java.util.stream.Collectors;

/** The short texts and links of a page, for telling which earlier result is that page's. */
public final class PageTexts {
  private final Set<String> keys;

  private PageTexts(Sample page) {
    keys =
        Spots.in(page.whole()).stream()
            .filter(spot -> spot.length() <= Survivors.LONGEST_TEXT)
            .map(spot -> Survivors.key(spot.text()))
            .collect(Collectors.toSet());
  }

  public static PageTexts of(Sample page) {
    return page.once(PageTexts.class, PageTexts::new);
  }

  /** The share of a result's texts that the page shows. Longer texts count for more. */
  public double shareOf(JsonNode result) {
    Set<String> own = Survivors.keys(new Match.Value(result));
    double shown = own.stream().filter(keys::contains).mapToInt(Survivors::weight).sum();
    return shown / Math.max(1, own.stream().mapToInt(Survivors::weight).sum());
  }
}
