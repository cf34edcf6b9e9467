package dev.weir.recipe.select;

import dev.weir.document.partial.ElementTest;
import dev.weir.document.partial.Projection;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Works out which nodes of a page a CSS selector can see. It knows names, classes, ids, attributes,
 * combinators and places among siblings. Anything else reads the whole page.
 */
final class CssProjection {
  private static final Pattern TOKEN =
      Pattern.compile(
          """
          \\G(?:(?<tag>[\\w-]++|\\*)
          |(?<mark>[.\\#])(?<word>[\\w-]++)
          |\\[(?<attribute>[\\w-]++)(?:[~|^$*]?=(?:"[^"\\\\]*+"|'[^'\\\\]*+'|[\\w-]++))?]
          |(?<place>:(?:first|last|only|nth|nth-last)-(?:child|of-type)(?:\\([\\dn+\\ -]*+\\))?)
          |\\ *+(?<combinator>[,>+~])\\ *+
          |(?<space>\\ ++))""",
          Pattern.COMMENTS);

  private final Projection.Builder page;
  private final Set<ElementTest> matches = new HashSet<>();

  /** The compound selector that is being read, such as {@code a.next}. */
  private ElementTest compound = ElementTest.ANY;

  private CssProjection(Projection.Builder page) {
    this.page = page;
  }

  /** Notes what the selector reads, and describes its matches. */
  static Set<ElementTest> of(String selector, Projection.Builder page) {
    return new CssProjection(page).read(selector.strip());
  }

  private Set<ElementTest> read(String selector) {
    int end = 0;
    for (Matcher token = TOKEN.matcher(selector); token.find(); end = token.end()) {
      String combinator = token.group("combinator");
      if (token.group("place") != null || "+".equals(combinator) || "~".equals(combinator)) {
        page.find(ElementTest.ANY);
      }
      if (combinator != null || token.group("space") != null) {
        endCompound(",".equals(combinator));
      } else if (token.group("tag") != null) {
        compound = ElementTest.named(token.group("tag"));
      } else if (token.group("mark") != null) {
        require(token.group("mark").equals(".") ? "class" : "id", token.group("word"));
      } else if (token.group("attribute") != null) {
        require(token.group("attribute"), "");
      }
    }
    endCompound(true);
    if (end < selector.length()) {
      page.readAll();
    }
    return matches;
  }

  private void require(String attribute, String text) {
    page.readAttribute(attribute);
    if (compound.text().isEmpty()) {
      compound = new ElementTest(compound.name(), attribute, text);
    }
  }

  private void endCompound(boolean last) {
    page.find(compound);
    if (last) {
      matches.add(compound);
    }
    compound = ElementTest.ANY;
  }
}
