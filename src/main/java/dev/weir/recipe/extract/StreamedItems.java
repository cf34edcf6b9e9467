package dev.weir.recipe.extract;

import static java.util.Objects.requireNonNull;

import dev.weir.document.Match;
import dev.weir.document.XmlReader;
import dev.weir.document.partial.Descent;
import dev.weir.event.Reason;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.query.QueryNode;
import dev.weir.recipe.select.CssSelector;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.select.Selection;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** Runs a query on each item of an XML file, as the reader meets it. */
final class StreamedItems implements XmlReader.Items {
  private final QueryNode root;
  private final PageContext context;
  private final Descent descent;
  private final Predicate<Document> startTag;
  private final Evaluation evaluation;
  private final Consumer<Found> out;
  private boolean matched;

  StreamedItems(Query query, PageContext context, Consumer<Found> out) {
    this.root = query.root();
    Selection selection = root.selection();
    this.descent = requireNonNull(query.parsePlan().descent());
    this.evaluation = new Evaluation(root, context, QueryObserver.NONE);
    this.context = context;
    this.out = out;
    if (selection.xpath() != null) {
      startTag = selection.xpath().startTagTest(context.page().link().keep(), context.session());
    } else {
      CssSelector css = requireNonNull(selection.css());
      startTag = document -> css.select(document, true).next() != null;
    }
  }

  @Override
  public void begin(Charset charset) {
    context.streamAs(charset);
  }

  @Override
  public boolean startsAt(Element element, Document document) {
    return descent.mayEndAt(element) && startTag.test(document);
  }

  /** Runs the whole query on this item's tree, so that items nested in it are found too. */
  @Override
  public void take(Document document) {
    evaluation.run(
        new Match.Markup(document),
        found -> {
          matched = true;
          out.accept(found);
        });
  }

  /** Call it once the file has ended well. */
  void end() {
    String unmet = matched ? null : new ListPage(root, context, null, List.of()).unmet();
    if (unmet != null) {
      out.accept(new Found.Miss(Reason.CHECK_FAILED, unmet, context.page().link().keep()));
    }
  }
}
