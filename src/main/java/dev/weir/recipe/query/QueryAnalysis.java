package dev.weir.recipe.query;

import dev.weir.document.partial.Descent;
import dev.weir.document.partial.ElementTest;
import dev.weir.document.partial.Footprint;
import dev.weir.document.partial.NodeSet;
import dev.weir.recipe.select.Reads;
import dev.weir.recipe.select.Selection;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a node of a query can read of its page, together with all nodes within it: the footprints of
 * their selectors, and what their keys declare.
 */
final class QueryAnalysis {
  private final Footprint footprint = new Footprint();
  private final Set<Reads> declared = EnumSet.noneOf(Reads.class);
  private final @Nullable Descent descent;
  private @Nullable QueryNode outsideReader;

  /** For a node that runs on a whole page. */
  QueryAnalysis(QueryNode node) {
    this(node, NodeSet.DOCUMENT);
  }

  private QueryAnalysis(QueryNode node, NodeSet from) {
    Selection selection = node.selection();
    // The outermost selector may search all of the page. Its matches are the items for the rest.
    boolean findsItems = from.equals(NodeSet.DOCUMENT) && !selection.isSelf();
    Footprint search = findsItems ? new Footprint() : footprint;
    NodeSet matches = selection.analyze(from, search);
    declared.addAll(node.reads());
    if (selection.finder() != null) {
      declared.add(selection.finder().reads());
    }
    if (declares(Reads.CURRENT_NODE)) {
      search.read(from);
    }
    descent = matches.descend(path -> path.names().isEmpty() ? null : path);
    if (findsItems) {
      footprint.include(search);
      matches = matches.asItem();
    }
    if (selection.without() != null) {
      selection.without().analyze(matches, footprint);
    }
    noteDeclared(matches);
    outsideReader = footprint.staysInside() ? null : node;

    for (QueryNode part : node.isList() ? node.choices() : node.children()) {
      QueryAnalysis inner = include(new QueryAnalysis(part, matches));
      if (outsideReader == null && !givesFieldsOwnDocument(node)) {
        outsideReader = inner.outsideReader;
      }
    }
    node.pageQueries().forEach(query -> include(new QueryAnalysis(query)));
  }

  private void noteDeclared(NodeSet matches) {
    for (Reads reads : declared) {
      switch (reads) {
        case NOTHING, LATER_MATCHES, BASE_URL -> {}
        case MATCH, CURRENT_NODE -> footprint.read(matches);
        case STYLES -> {
          footprint.buildWhole(Set.of(ElementTest.named("style")));
          footprint.readInherited("class", "id");
        }
        case HTML_PAGE -> {
          footprint.read(matches);
          footprint.buildAll();
        }
        default -> footprint.readAnything();
      }
    }
  }

  private QueryAnalysis include(QueryAnalysis inner) {
    footprint.include(inner.footprint);
    declared.addAll(inner.declared);
    return inner;
  }

  /** Then a field's {@code //} searches the parsed text. From JSON, it would search the page. */
  private static boolean givesFieldsOwnDocument(QueryNode node) {
    Parse parse = node.parse();
    return parse != null && !parse.onPage() && !parse.format().givesJson() && node.keep().isEmpty();
  }

  Footprint footprint() {
    return footprint;
  }

  /** Whether any of the keys declares this. */
  boolean declares(Reads reads) {
    return declared.contains(reads);
  }

  /** The way to the node's matches, if its selector only runs downward from the document. */
  @Nullable Descent descent() {
    return descent;
  }

  /** The first part that may read outside the node's match, if there is one. */
  @Nullable QueryNode outsideReader() {
    return outsideReader;
  }
}
