package dev.weir.recipe.select;

import dev.weir.document.Match;
import dev.weir.document.reading.style.OmittedElement;
import dev.weir.document.text.PageFormat;
import dev.weir.document.tree.Nodes;
import dev.weir.recipe.value.MatchText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jspecify.annotations.Nullable;

/**
 * Applies {@code without}. It takes the elements out of the page's own tree, and puts them back
 * afterwards. A copy would cut the fields off from the match's ancestors, and from the rest of the
 * page.
 */
public final class Pruning {
  private Pruning() {}

  /**
   * Runs the work while the selector's matches below {@code root} are gone. Its result must not
   * read the tree later.
   */
  public static <T> T during(@Nullable CssSelector without, Match root, Supplier<T> work) {
    if (without == null
        || (root instanceof Match.Whole whole
            && (whole.body().format().givesJson() || whole.body().format() == PageFormat.BINARY))
        || !(MatchText.node(root) instanceof Element top)) {
      return work.get();
    }
    List<OmittedElement> gaps = new ArrayList<>();
    for (Match match : without.select(top, false).toList()) {
      Node gone = Objects.requireNonNull(MatchText.node(match));
      if (!gone.equals(top)) {
        // A block has kept the words on its two sides apart.
        OmittedElement gap =
            new OmittedElement(
                gone, Nodes.isBlock(gone) && ((Element) gone).closest("pre") == null ? " " : "");
        gone.replaceWith(gap);
        gaps.add(gap);
      }
    }
    try {
      return work.get();
    } finally {
      gaps.forEach(OmittedElement::restore);
    }
  }
}
