module Stringless
  # Our imitation is partial. To reach for a part that it lacks ends the compile, since a NameError could be rescued.
  module Gaps
    # The rest of what Puppet has at its top level. Any other name is a mistake there too.
    PUPPET_CONSTANTS = %i[
      AlreadyImportedError Application ApplicationSupport Coercion CompilableResourceType Concurrent Confine
      ConfineCollection Confiner ConstantAlreadyDefined Environments ErrorWithData Etc ExternalFileError FacterImpl
      FileBucket FileBucketFile FileServing Forge GettextConfig Graph HTTP ImportError Indirector LexError LockError Log
      MetaType ModuleTranslations Network Pal Plugins Relationship Reports ResourceType Runtime SSL
      SubclassAlreadyDefined SyntaxCheckers ThreadLocal Transaction TrustedExternal Vendor X509
    ].freeze

    # Ruby itself tries these on any object.
    CONVERSIONS = /\A(to_(a|ary|hash|int|io|path|proc|regexp|str|sym)|coerce|marshal_dump|_dump(_data)?)\z/

    module Namespace
      def const_missing(name)
        return const_set(name, Puppet::Anything.stand_in(name)) if Puppet::Type.recording

        self == Puppet && !PUPPET_CONSTANTS.include?(name) ? super : Host.refuse("'#{self}::#{name}'")
      end

      def method_missing(name, *)
        return super if CONVERSIONS.match?(name) || self == Puppet

        Host.refuse("'#{self}.#{name}'") unless Puppet::Type.recording
      end
    end

    module Instance
      def method_missing(name, *)
        # Puppet lacks these too: they come of passing the wrong kind of value.
        ordinary = [String, Array, Hash].any? { |core| core.method_defined?(name) } && !(Puppet::Resource === self)
        CONVERSIONS.match?(name) || ordinary ? super : Host.refuse("'#{self.class}##{name}'")
      end
    end

    def self.guard(namespace)
      namespace.extend(Namespace) unless Class === namespace
      namespace.constants(false).each do |name|
        inner = namespace.const_get(name)
        guard(inner) if inner.instance_of?(Module) && inner.name == "#{namespace}::#{name}"
      end
    end

    # What Puppet has and we lack is there for `respond_to?`, and ends the compile when it is called.
    def self.fill(owner, label, names)
      names.each do |name|
        next if owner.method_defined?(name)
        next if owner.private_method_defined?(name) && owner.instance_method(name).owner != Kernel

        owner.define_method(name) { |*| Host.refuse("'#{label}#{name}'") unless Puppet::Type.recording }
      end
    end

    # Puppet's method may take arguments that ours does not.
    def self.check_arguments(error)
      problem = error.message[/\A(wrong number of arguments \(given (\d+), expected (\d+\.\.)?(\d+)\)|unknown keyword)/]
      return if problem.nil? || ($2 && $2.to_i < $4.to_i)

      place = error.backtrace_locations&.first
      Host.refuse("calling '#{place.base_label}' with these arguments") if place&.path&.start_with?(__dir__)
    end

    SURFACE.scan(/^([A-Z][\w:]*)([.#])((?:\s+[a-z\[]\S*)*)/) do |name, mark, names|
      owner = Object.const_get(name)
      fill(mark == '.' ? owner.singleton_class : owner, name + mark, names.split)
    end
    TracePoint.new(:raise) { check_arguments(_1.raised_exception) if ArgumentError === _1.raised_exception }.enable

    guard(Puppet)
    guard(SemanticPuppet)
    [
      Puppet::Resource, Puppet::Node, Puppet::Node::Facts, Puppet::Node::Environment, Puppet::Module, Puppet::Util::Log
    ].each { |owner| owner.extend(Namespace) }
    [
      HostIterator, OrderedValue, SemanticPuppet::VersionRange, Puppet::Pops::Types::PAnyType,
      Puppet::Pops::Types::Iterable, Puppet::Settings, Puppet::Module, Puppet::Node, Puppet::Node::Environment,
      Puppet::Resource, Puppet::Resource::Catalog, Puppet::Resource::Type, Puppet::Resource::TypeCollection,
      Puppet::Parser::Compiler, Puppet::Pops::Loader::Loader, Puppet::Pops::Evaluator::PuppetProc,
      Puppet::Resource::Type::Default
    ].each { |owner| owner.include(Instance) }
    Stringless.forbid(Puppet::Pops::Types::PAnyType.singleton_class, "making a type with '%s'", %i[new])
  end
end
