package dev.weir.document.partial;

import java.util.function.Function;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jspecify.annotations.Nullable;

/**
 * A first match that a query needs from an HTML page.
 *
 * @param needsLateTags whether a later {@code <html>}, {@code <body>} or {@code <base>} tag could
 *     change the answer
 * @param needsStyles whether a later style sheet could, by hiding an element within the match
 * @param firstMatch finds the match in the tree so far; for an attribute or a text, its element
 */
public record EarlyStopGoal(
    Descent descent,
    boolean needsLateTags,
    boolean needsStyles,
    Function<Document, @Nullable Element> firstMatch) {}
