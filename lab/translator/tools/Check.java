package tools;

import java.io.IOException;
import java.util.Collections;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicVerifier;

/**
 * `Check JAR` prints the methods that were refused, or that break what the collector and the compiler assume with the
 * verifier off: the stack's size, and the kind of each value. Such a method can pass its tests and crash later.
 */
public final class Check {
  public static void main(String[] arguments) throws IOException {
    try (ZipFile jar = new ZipFile(arguments[0])) {
      for (ZipEntry entry : Collections.list(jar.entries())) {
        ClassNode found = new ClassNode();
        new ClassReader(jar.getInputStream(entry)).accept(found, ClassReader.SKIP_DEBUG);
        for (MethodNode method : found.methods) {
          String fault = faultOf(found.name, method);
          if (fault != null) {
            System.out.println(found.name + "." + method.name + method.desc + ": " + fault);
          }
        }
      }
    }
  }

  private static String faultOf(String owner, MethodNode method) {
    for (AbstractInsnNode instruction : method.instructions) {
      if (instruction instanceof LdcInsnNode load && load.cst.toString().startsWith("tapsight cannot translate")) {
        return load.cst.toString();
      }
    }
    try {
      new Analyzer<>(new BasicVerifier()).analyze(owner, method);
      return null;
    } catch (AnalyzerException unsound) {
      return unsound.getMessage();
    }
  }
}
