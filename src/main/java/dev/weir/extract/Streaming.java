package dev.weir.extract;

import static java.util.Objects.requireNonNull;

import dev.weir.extract.tree.Descent;
import dev.weir.extract.tree.Format;
import dev.weir.extract.tree.Match;
import dev.weir.extract.tree.XmlReader;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/** Decides whether a query can run on XML item by item, and runs it so. */
final class Streaming implements XmlReader.Items {
  private final Descent descent;
  private final Predicate<Document> startTag;
  private final Evaluation evaluation;
  private final Consumer<Found> out;

  Streaming(Part root, Visit visit, Consumer<Found> out) {
    Selection selection = root.selection();
    this.descent = requireNonNull(selection.descent());
    this.evaluation = new Evaluation(root, visit, (part, matched) -> {});
    this.out = out;
    if (selection.xpath() != null) {
      startTag = selection.xpath().startTagTest(visit.page().link().keep(), visit.session());
    } else {
      Css css = requireNonNull(selection.css());
      startTag = document -> css.select(document, true).next() != null;
    }
  }

  /** What keeps a query from streaming and how to rewrite it, or null if it streams. */
  static @Nullable String obstacle(Part root) {
    if (root.isList()) {
      return "a list of choices must see the whole file to choose; use one query, with a union such as //a | //b";
    }
    if (root.count() != Part.Count.EACH) {
      return "only a query with each: true of its own streams; select the repeating element with it";
    }
    if (root.parse() != null && root.parse() != Format.XML) {
      return "only XML streams; remove parse";
    }
    if (root.next() != null) {
      return "next must see the whole page; remove it, and send one event per file";
    }
    Descent descent = root.selection().descent();
    if (descent == null || !descent.streams()) {
      return "its selector must run plainly downward, as //item or /feed/entry[@lang='en'] do: no positions, no siblings, and no test of an ancestor's content";
    }
    Part stray = Confinement.stray(root, true);
    return stray == null
        ? null
        : stray.path()
            + " ('"
            + stray.selection()
            + "') may read outside its item; stay inside with paths such as name or .//name, or read an ancestor's attribute with ../@id";
  }

  @Override
  public boolean startsAt(Element element, Document document) {
    return descent.mayEndAt(element) && startTag.test(document);
  }

  /**
   * The query itself runs on the cut-down tree, so nested items come as they would from the whole.
   */
  @Override
  public void take(Document document) {
    evaluation.run(new Match.Markup(document), out);
  }
}
