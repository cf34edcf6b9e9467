package dev.weir.document.html;

import org.jspecify.annotations.Nullable;

/** What the parts of a table do, and what may stand between them. Other tags go on to the body. */
final class TableRules {
  private static final String STRAY = "stray content in a table";

  private final OpenElements tree;
  private final Formatting formatting;
  private final BodyRules body;

  TableRules(OpenElements tree, Formatting formatting, BodyRules body) {
    this.tree = tree;
    this.formatting = formatting;
    this.body = body;
  }

  /** Whether the next node would go between a table's cells, from where browsers move most. */
  boolean isBetweenCells() {
    return tree.current().group.framesTable();
  }

  void refuseBetweenCells() {
    IrregularPage.unless(!isBetweenCells(), STRAY);
  }

  void start(MarkupName name, @Nullable RawAttributes attributes) {
    if (isPart(name)) {
      OpenElement cell = cell();
      if (cell != null || isBetweenCells()) {
        body.closeAndResume(cell);
        startPart(name, attributes);
      }
    } else if (!isBetweenCells()) {
      body.start(name, attributes);
    } else {
      leaveColumns();
      startBetweenCells(name, attributes);
    }
  }

  private void startPart(MarkupName name, @Nullable RawAttributes attributes) {
    switch (name.group) {
      case COLUMN -> enter(MarkupName.COLGROUP);
      case ROW -> enter(MarkupName.TBODY);
      case CELL -> {
        if (tree.current().group != TagGroup.ROW) {
          enter(MarkupName.TBODY);
          tree.open(MarkupName.TR, null);
        }
      }
      default -> goUpTo(TagGroup.TABLE);
    }
    tree.start(name, attributes);
    if (name.group == TagGroup.CELL || name.group == TagGroup.CAPTION) {
      formatting.startAfresh();
    }
  }

  /** Goes to the open group of rows or columns, or opens the one that the page left out. */
  private void enter(MarkupName wrapper) {
    goUpTo(wrapper.group);
    if (tree.current().group == TagGroup.TABLE) {
      tree.open(wrapper, null);
    }
  }

  private void goUpTo(TagGroup group) {
    while (tree.current().group != group && tree.current().group != TagGroup.TABLE) {
      tree.close(tree.current());
    }
  }

  private void startBetweenCells(MarkupName name, @Nullable RawAttributes attributes) {
    if (name.is("script") || name.is("style")) {
      body.start(name, attributes);
    } else if (name.group == TagGroup.NOSCRIPT) {
      tree.open(name, attributes);
    } else if (name.group == TagGroup.FORM) {
      tree.close(body.mayOpenForm() ? body.openForm(name, attributes) : null);
    } else {
      IrregularPage.unless(
          name.group == TagGroup.INPUT
              && attributes != null
              && attributes.all().get("type").equals("hidden"),
          STRAY);
      tree.leaf(name, attributes, null);
    }
  }

  void end(MarkupName name) {
    if (name.group != TagGroup.COLUMN
        && name.group != TagGroup.COLUMNS
        && name.group != TagGroup.TEMPLATE) {
      leaveColumns();
    }
    if (!isPart(name) && name.group != TagGroup.TABLE) {
      if (name.group == TagGroup.PARAGRAPH || name.is("br")) {
        refuseBetweenCells();
      }
      body.end(name);
      return;
    }
    OpenElement cell = cell();
    OpenElement part = tree.find(name.text, open -> open.group == TagGroup.TABLE);
    if (part != null) {
      body.closeAndResume(cell);
      tree.close(part);
    } else {
      IrregularPage.unless(
          cell == null || name.group != TagGroup.CELL, "a cell that ends under the other name");
    }
  }

  private void leaveColumns() {
    if (tree.current().group == TagGroup.COLUMNS) {
      tree.close(tree.current());
    }
  }

  /** The open cell or caption of the innermost table. */
  private @Nullable OpenElement cell() {
    OpenElement open =
        tree.innermost(
            at ->
                at.group == TagGroup.CELL
                    || at.group == TagGroup.CAPTION
                    || at.group == TagGroup.TABLE
                    || at.group == TagGroup.TEMPLATE);
    IrregularPage.unless(open.group != TagGroup.TEMPLATE, "a part of a table in a template");
    return open.group == TagGroup.CELL || open.group == TagGroup.CAPTION ? open : null;
  }

  private static boolean isPart(MarkupName name) {
    return switch (name.group) {
      case CAPTION, COLUMNS, COLUMN, ROWS, ROW, CELL -> true;
      default -> false;
    };
  }
}
