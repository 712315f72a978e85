package dev.tapsight.lab;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** One run of a command, whose output goes back to command.py. */
final class Call {
  final String classPath;
  final String name;
  final List<String> words;
  private final DataOutputStream out;
  private int status;

  Call(List<String> request, DataOutputStream out) {
    classPath = request.get(0);
    name = request.get(1);
    words = request.subList(2, request.size());
    this.out = out;
  }

  String word(int index) {
    return index < words.size() ? words.get(index) : "";
  }

  String last() {
    return word(Math.max(0, words.size() - 1));
  }

  boolean has(String word) {
    return words.contains(word);
  }

  /** The word after a flag; empty without the flag. */
  String after(String flag) {
    return has(flag) ? word(words.indexOf(flag) + 1) : "";
  }

  void write(int stream, byte[] bytes) throws IOException {
    out.writeByte(stream);
    out.writeInt(bytes.length);
    out.write(bytes);
    out.flush();
  }

  void print(String text) throws IOException {
    write(1, text.getBytes(StandardCharsets.UTF_8));
  }

  void fail(int code, String text) throws IOException {
    status = code;
    write(2, (text + "\n").getBytes(StandardCharsets.UTF_8));
  }

  void end() throws IOException {
    write(3, new byte[] {(byte) status});
  }
}
