package dev.weir.cli.demo;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What the example site knows. The prices are made up. */
final class Library {
  record Author(String slug, String name, String country, int age) {
    String path() {
      return "/authors/" + slug;
    }
  }

  record Book(Author author, String title, int year, String price) {
    String path() {
      return "/books/" + title.toLowerCase(Locale.ROOT).replace(' ', '-');
    }
  }

  private static final Author AUSTEN = new Author("austen", "Jane Austen", "England", 41);
  private static final Author BRONTE = new Author("bronte", "Emily Brontë", "England", 30);
  private static final Author KAFKA = new Author("kafka", "Franz Kafka", "Bohemia", 40);
  private static final Author SHELLEY = new Author("shelley", "Mary Shelley", "England", 53);
  private static final Author TWAIN = new Author("twain", "Mark Twain", "United States", 74);
  private static final Author VERNE = new Author("verne", "Jules Verne", "France", 77);

  static final List<Author> AUTHORS = List.of(AUSTEN, BRONTE, KAFKA, SHELLEY, TWAIN, VERNE);

  static final List<Book> BOOKS =
      List.of(
          new Book(AUSTEN, "Sense and Sensibility", 1811, "8.50"),
          new Book(AUSTEN, "Pride and Prejudice", 1813, "9.99"),
          new Book(AUSTEN, "Emma", 1815, "7.25"),
          new Book(BRONTE, "Wuthering Heights", 1847, "6.75"),
          new Book(KAFKA, "The Metamorphosis", 1915, "4.99"),
          new Book(KAFKA, "The Trial", 1925, "11.00"),
          new Book(SHELLEY, "Frankenstein", 1818, "1,299.00"),
          new Book(SHELLEY, "The Last Man", 1826, "12.40"),
          new Book(TWAIN, "The Adventures of Tom Sawyer", 1876, "5.95"),
          new Book(TWAIN, "Adventures of Huckleberry Finn", 1884, "6.95"),
          new Book(VERNE, "Journey to the Centre of the Earth", 1864, "10.50"),
          new Book(VERNE, "Around the World in Eighty Days", 1872, "8.80"));

  private Library() {}

  /** One page of a list, counted from 1; empty past either end. */
  static <T> List<T> page(List<T> all, int page, int size) {
    return page < 1 ? List.of() : all.stream().skip((page - 1L) * size).limit(size).toList();
  }

  static <T> String join(List<T> items, Function<T, String> markup) {
    return items.stream().map(markup).collect(Collectors.joining("\n"));
  }
}
