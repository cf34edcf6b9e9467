package dev.weir.recipe.extract;

import static java.util.Objects.requireNonNull;

import dev.weir.document.Match;
import dev.weir.document.XmlReader;
import dev.weir.document.partial.Descent;
import dev.weir.document.table.CsvGrid;
import dev.weir.document.table.Grid;
import dev.weir.document.table.KeyedRows;
import dev.weir.document.table.SheetGrid;
import dev.weir.document.text.PageFormat;
import dev.weir.event.Json;
import dev.weir.event.Reason;
import dev.weir.limit.Deadline;
import dev.weir.recipe.query.Parse;
import dev.weir.recipe.query.Query;
import dev.weir.recipe.select.CssSelector;
import dev.weir.recipe.select.PageContext;
import dev.weir.recipe.select.Selection;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/** Runs a query on each item of a file, as its reader meets it. */
final class StreamedItems {
  private final Query query;
  private final PageContext context;
  private final Evaluation evaluation;
  private final Consumer<Found> out;
  private boolean matched;

  StreamedItems(Query query, PageContext context, Consumer<Found> out) {
    this.query = query;
    this.evaluation = new Evaluation(query.root(), context, QueryObserver.NONE);
    this.context = context;
    this.out = out;
  }

  /** Reads the file to its end. */
  void read(PageFormat format, InputStream in, FileCopier copier) throws IOException {
    String type = query.typeOf(context.page());
    if (format == PageFormat.CSV) {
      CsvGrid grid = new CsvGrid(in, type);
      context.streamAs(grid.charset());
      takeRows(grid);
    } else if (format == PageFormat.XLSX) {
      Parse parse = query.root().parse();
      try (SheetGrid grid =
          SheetGrid.of(copier.copy(in), parse == null ? null : parse.sheet(), context.heap())) {
        takeRows(grid);
      }
    } else {
      XmlReader.stream(in, type, context.heap(), new Elements());
    }
    String unmet = matched ? null : new ListPage(query.root(), context, null, List.of()).unmet();
    if (unmet != null) {
      out.accept(new Found.Miss(Reason.CHECK_FAILED, unmet, context.page().link().keep()));
    }
  }

  private void takeRows(Grid grid) throws IOException {
    KeyedRows rows = new KeyedRows(grid);
    for (KeyedRows.Keyed row; (row = rows.next()) != null; ) {
      Deadline.current().restart();
      context.heap().forgetValues();
      // The query is written for the list of all rows.
      take(row.values() == null ? Match.of(row) : new Match.Value(Json.array().add(row.values())));
    }
  }

  private void take(Match item) {
    evaluation.run(
        item,
        found -> {
          matched = true;
          out.accept(found);
        });
  }

  /** Picks the items of an XML file. */
  private final class Elements implements XmlReader.Items {
    private final Descent descent = requireNonNull(query.parsePlan().descent());
    private final Predicate<Document> startTag;

    Elements() {
      Selection selection = query.root().selection();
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
      StreamedItems.this.take(new Match.Markup(document));
    }
  }
}
