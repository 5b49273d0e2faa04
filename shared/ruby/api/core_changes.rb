module Stringless
  # Tells the host when a module replaces a method of a core class, since translated Ruby would go on using the old one.
  module CoreChanges
    CLASSES = [
      Object, Kernel, Comparable, Enumerable, String, Symbol, Array, Hash, Range, Regexp, Numeric, Integer, Float,
      NilClass, TrueClass, FalseClass
    ].freeze
    ORIGINAL = CLASSES.to_h { |core| [core, core.instance_methods.to_set] }.freeze

    def method_added(name)
      Host.ask(:core_changed) if ORIGINAL[self]&.include?(name)
      super
    end

    def prepend(*)
      Host.ask(:core_changed) if ORIGINAL.key?(self)
      super
    end

    CLASSES.each { |core| core.extend(self) }
  end
end
