module Puppet
  module Parser
    # A resource of the catalog.
    class Resource < Puppet::Resource
      class Param
        attr_accessor :name, :value

        def initialize(name:, value: nil, **)
          @name = name.to_sym
          @value = value
        end

        def to_s = "#{name} => #{value}"
      end

      # What a resource that Ruby has made holds until `add_resource`.
      Draft = Struct.new(:scope, :values, :tags, :flags)
      INSTANCES = {}

      def self.at(identity)
        identity && (INSTANCES[identity] ||= allocate.tap { |resource| resource.marshal_load(identity) })
      end

      def initialize(type, title, options)
        super(type.respond_to?(:name) ? type.name : type, title)
        others = options.keys - %i[scope source parameters virtual exported strict]
        Stringless::Host.refuse("making a resource with '#{others.first}'") unless others.empty?
        Stringless::Host.refuse("making a class's resource with 'Puppet::Parser::Resource.new'") if class?
        raise ArgumentError, 'Resources require a scope' unless options[:scope]

        @draft = Draft.new(options[:scope], {}, [], options.slice(:virtual, :exported))
        options[:parameters]&.each { |name, value| set_parameter(name, value) }
      end

      def __add(scope)
        draft = @draft or raise ParseError, "Duplicate declaration: #{ref} is already declared"
        Stringless::Host.refuse('adding a resource to another scope than its own') unless scope.equal?(draft.scope)
        Stringless::Host.call(:add_resource, scope, type, title, draft.values)
        @draft = nil
        tag(draft.tags)
        draft.flags.each { |flag, value| send(:"#{flag}=", value) }
        nil
      end

      def title = @title == 'main' && %w[Class Stage].include?(type) ? :main : @title
      def [](name) = @draft ? @draft.values.fetch(name.to_s) { identity } : ask(:parameter, name.to_s)

      def set_parameter(name, value = nil)
        return set_parameter(name.name, name.value) if Param === name
        return @draft.values[name.to_s] = value if @draft

        Stringless::Host.call(:set_parameter, identity, name.to_s, value)
      end
      alias []= set_parameter

      def delete(name) = parameters[name.to_sym].tap { ask(:delete_parameter, name.to_s) }
      def keys = ask(:parameter_names).map(&:to_sym)
      def include?(name) = keys.include?(name.to_sym)
      alias has_key? include?
      alias key? include?
      def parameters = keys.to_h { |key| [key, Param.new(name: key, value: self[key])] }
      def each = parameters.each { |name, parameter| yield name, parameter }
      def eachparam(&block) = parameters.each_value(&block)
      def to_hash = ask(:attributes).transform_keys(&:to_sym)
      def name = self[:name] || title
      def inspect = "#{ref}#{to_hash}"

      def tags = Util::TagSet.new(state['tags'])
      def tag(*names) = @draft ? @draft.tags.concat(names) : ask(:add_tags, names.flatten.map(&:to_s))
      def tagged?(*names) = names.any? { |tag| tags.include?(tag.to_s.downcase) }
      %w[virtual exported evaluated file line kind].each { |key| define_method(key) { state[key] } }
      alias virtual? virtual
      alias exported? exported
      alias evaluated? evaluated

      %i[virtual exported].each do |flag|
        define_method(:"#{flag}=") { |value| @draft ? @draft.flags[flag] = value : ask(:set_flag, flag.to_s, !!value) }
      end

      def builtin_type? = ask(:resource_definition).nil?
      alias builtin? builtin_type?
      def resource_type = Puppet::Resource::Type.from(ask(:resource_definition)) || Puppet::Type.type(type)
      def catalog = Compiler.current.catalog
      def environment = Node::Environment.current
      def scope = @draft ? @draft.scope : ask(:resource_scope)
      def evaluate = Stringless::Host.call(:evaluate_resource, identity)

      private

      def identity = @draft ? Stringless::Host.refuse("this use of #{ref} before 'add_resource'") : marshal_dump
      def ask(operation, *arguments) = Stringless::Host.ask(operation, identity, *arguments)
      def state = ask(:resource_state)
    end
  end
end
