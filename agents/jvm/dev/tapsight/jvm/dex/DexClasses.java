package dev.tapsight.jvm.dex;

import com.android.tools.smali.dexlib2.dexbacked.DexBackedClassDef;
import com.android.tools.smali.dexlib2.dexbacked.DexBackedDexFile;
import com.android.tools.smali.dexlib2.dexbacked.DexBackedMethod;
import com.android.tools.smali.dexlib2.iface.ClassDef;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.Opcodes;

/** The classes in an APK's dex files. A type is named as dex does it: "Lpackage/Name;". */
public final class DexClasses {
  /** Where a dex file's header has the SHA-1 of its contents. */
  private static final int SIGNATURE_START = 12;
  private static final int SIGNATURE_END = 32;

  private final Map<String, DexBackedClassDef> classes = new HashMap<>();
  private final Map<String, List<String>> nested = new HashMap<>();
  private final Map<DexBackedDexFile, String> signatures = new IdentityHashMap<>();
  private final Map<String, Optional<Class<?>>> platformClasses = new ConcurrentHashMap<>();
  private final Map<String, List<List<String>>> constructors = new ConcurrentHashMap<>();
  private final ClassLoader platform;

  /** `platform` has the classes that the APK uses and does not contain. */
  public DexClasses(ZipFile apk, ClassLoader platform) throws IOException {
    this.platform = platform;
    ZipEntry entry = apk.getEntry("classes.dex");
    for (int next = 2; entry != null; entry = apk.getEntry("classes" + next++ + ".dex")) {
      byte[] bytes = apk.getInputStream(entry).readAllBytes();
      DexBackedDexFile dex = new DexBackedDexFile(null, bytes);
      signatures.put(dex, HexFormat.of().formatHex(Arrays.copyOfRange(bytes, SIGNATURE_START, SIGNATURE_END)));
      for (DexBackedClassDef found : dex.getClasses()) {
        String type = found.getType();
        classes.putIfAbsent(type, found);
        for (int end = type.lastIndexOf('$'); end > 0; end = type.lastIndexOf('$', end - 1)) {
          nested.computeIfAbsent(type.substring(0, end), outer -> new ArrayList<>()).add(type);
        }
      }
    }
  }

  public Set<String> types() {
    return classes.keySet();
  }

  /** The checksums of all the dex files. */
  public Set<String> signatures() {
    return Set.copyOf(signatures.values());
  }

  /** The checksum of the dex file that has the class, or null if none has it. */
  public String signatureOf(String type) {
    return classes.containsKey(type) ? signatures.get(classes.get(type).dexFile) : null;
  }

  /** Returns a class file, which has passed through the visitor that `filter` makes. That must not need more stack. */
  public byte[] translate(String type, UnaryOperator<ClassVisitor> filter) {
    return new ClassTranslator(classes.get(type), this).translate(filter);
  }

  static String internalName(String type) {
    return type.charAt(0) == 'L' ? type.substring(1, type.length() - 1) : type;
  }

  ClassDef find(String type) {
    return classes.get(type);
  }

  List<String> namedAsNestedIn(String type) {
    return nested.getOrDefault(type.substring(0, type.length() - 1), List.of());
  }

  boolean isInterface(String type) {
    ClassDef found = find(type);
    if (found != null) {
      return (found.getAccessFlags() & Opcodes.ACC_INTERFACE) != 0;
    }
    Class<?> provided = platformClass(type);
    return provided != null && provided.isInterface();
  }

  /** Only Android's own names count. A rebuild may add any other class while the code that names it stays cached. */
  boolean isAbsentFromAndroid(String type) {
    return type.startsWith("Landroid/") && find(type) == null && platformClass(type) == null;
  }

  /** On Android a class inherits constructors, so R8 may remove one that only passes its arguments on. */
  String findConstructorOwner(String type, List<? extends CharSequence> parameters) {
    String owner = type;
    // The count ends a cycle of superclasses, which the JVM then reports.
    for (int left = classes.size(); left > 0 && classes.containsKey(owner); left--) {
      if (constructorsOf(owner).contains(parameters)) {
        break;
      }
      owner = find(owner).getSuperclass();
    }
    return owner;
  }

  private List<List<String>> constructorsOf(String type) {
    List<List<String>> found = constructors.get(type);
    if (found == null) {
      found = new ArrayList<>();
      for (DexBackedMethod method : classes.get(type).getDirectMethods(false)) {
        if ("<init>".equals(method.getName())) {
          found.add(List.copyOf(method.getParameterTypes()));
        }
      }
      constructors.put(type, found);
    }
    return found;
  }

  private Class<?> platformClass(String type) {
    return platformClasses.computeIfAbsent(type, this::loadFromPlatform).orElse(null);
  }

  private Optional<Class<?>> loadFromPlatform(String type) {
    try {
      return Optional.of(Class.forName(internalName(type).replace('/', '.'), false, platform));
    } catch (ClassNotFoundException | LinkageError absent) {
      return Optional.empty();
    }
  }
}
