package dev.weir.extract.html;

import dev.weir.extract.html.OpenElements.Open;
import org.jsoup.nodes.Attributes;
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
    return tree.current().role.framesTable();
  }

  void refuseBetweenCells() {
    Irregular.unless(!isBetweenCells(), STRAY);
  }

  void start(Name name, @Nullable Attributes attributes) {
    if (isPart(name)) {
      Open cell = cell();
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

  private void startPart(Name name, @Nullable Attributes attributes) {
    switch (name.role) {
      case COLUMN -> enter(Name.COLGROUP);
      case ROW -> enter(Name.TBODY);
      case CELL -> {
        if (tree.current().role != Role.ROW) {
          enter(Name.TBODY);
          tree.open(Name.TR, null);
        }
      }
      default -> goUpTo(Role.TABLE);
    }
    tree.start(name, attributes);
    if (name.role == Role.CELL || name.role == Role.CAPTION) {
      formatting.startAfresh();
    }
  }

  /** Goes to the open group of rows or columns, or opens the one that the page left out. */
  private void enter(Name group) {
    goUpTo(group.role);
    if (tree.current().role == Role.TABLE) {
      tree.open(group, null);
    }
  }

  private void goUpTo(Role role) {
    while (tree.current().role != role && tree.current().role != Role.TABLE) {
      tree.close(tree.current());
    }
  }

  private void startBetweenCells(Name name, @Nullable Attributes attributes) {
    if (name.is("script") || name.is("style")) {
      body.start(name, attributes);
    } else if (name.role == Role.NOSCRIPT) {
      tree.open(name, attributes);
    } else if (name.role == Role.FORM) {
      tree.close(body.mayOpenForm() ? body.openForm(name, attributes) : null);
    } else {
      Irregular.unless(
          name.role == Role.INPUT && attributes != null && attributes.get("type").equals("hidden"),
          STRAY);
      tree.leaf(name, attributes, null);
    }
  }

  void end(Name name) {
    if (name.role != Role.COLUMN && name.role != Role.COLUMNS && name.role != Role.TEMPLATE) {
      leaveColumns();
    }
    if (!isPart(name) && name.role != Role.TABLE) {
      if (name.role == Role.PARAGRAPH || name.is("br")) {
        refuseBetweenCells();
      }
      body.end(name);
      return;
    }
    Open cell = cell();
    Open part = tree.find(name.text, open -> open.role == Role.TABLE);
    if (part != null) {
      body.closeAndResume(cell);
      tree.close(part);
    } else {
      Irregular.unless(
          cell == null || name.role != Role.CELL, "a cell that ends under the other name");
    }
  }

  private void leaveColumns() {
    if (tree.current().role == Role.COLUMNS) {
      tree.close(tree.current());
    }
  }

  /** The open cell or caption of the innermost table. */
  private @Nullable Open cell() {
    Open open =
        tree.innermost(
            at ->
                at.role == Role.CELL
                    || at.role == Role.CAPTION
                    || at.role == Role.TABLE
                    || at.role == Role.TEMPLATE);
    Irregular.unless(open.role != Role.TEMPLATE, "a part of a table in a template");
    return open.role == Role.CELL || open.role == Role.CAPTION ? open : null;
  }

  private static boolean isPart(Name name) {
    return switch (name.role) {
      case CAPTION, COLUMNS, COLUMN, ROWS, ROW, CELL -> true;
      default -> false;
    };
  }
}
