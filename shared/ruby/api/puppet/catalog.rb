module Puppet
  # A reference to a resource.
  class Resource
    attr_reader :type, :title

    def self.type_and_title(type, title)
      reference = /\A([^\[\]]+)\[(.+)\]\z/m.match((type.nil? ? title : title ? '' : type).to_s)
      type, title = reference.captures if reference
      raise ArgumentError, "No title provided and #{type.inspect} is not a valid resource reference" unless title

      type = type.to_s.empty? ? 'Class' : capitalize(type)
      [type, type == 'Class' ? (title == '' ? :main : capitalize(title)) : title]
    end

    def self.capitalize(name) = name.to_s.delete_prefix('::').split('::').map(&:capitalize).join('::')

    def initialize(type, title = nil)
      @type, @title = Resource.type_and_title(type, title)
    end

    def marshal_dump = [type, title.to_s]

    def marshal_load(state)
      @type, @title = state
    end

    def ref = "#{type}[#{title}]"
    alias to_s ref
    def inspect = "#{ref}{}"
    def name = "#{type}/#{title}"
    def class? = type == 'Class'
    def ==(other) = Resource === other && type == other.type && title == other.title
    def [](_name) = nil

    # A class, a defined type or a node.
    class Type
      KINDS = { 'class' => :hostclass, 'define' => :definition, 'node' => :node }.freeze

      attr_reader :type, :name, :module_name, :parent, :file, :line
      alias to_s name

      def self.new(*) = Stringless::Host.refuse("defining a class with 'Puppet::Resource::Type.new'")
      def self.from(description) = description && allocate.tap { |type| type.send(:initialize, *description) }

      def initialize(kind, *details)
        @type = KINDS[kind]
        @name, @module_name, @parent, @file, @line = details
      end
    end

    class TypeCollection
      def find_hostclass(name) = Type.from(Stringless::Host.ask(:find_class, name.delete_prefix('::').downcase))
      def find_definition(name) = Type.from(Stringless::Host.ask(:find_defined_type, name.delete_prefix('::').downcase))
    end

    class Catalog
      def name = Stringless::Host.ask(:certname)
      def environment = Node::Environment.current.to_s
      def classes = Stringless::Host.ask(:classes)
      def tags = Util::TagSet.new(Stringless::Host.ask(:catalog_tags))
      def tagged?(*names) = names.any? { |tag| tags.include?(tag.to_s) }
      def resources = Stringless::Host.ask(:resources).map { |found| Parser::Resource.at(found) }
      alias vertices resources
      def resource_keys = resources.map(&:marshal_dump)
      def resource_refs = resources.map(&:ref)

      def resource(type, title = nil)
        type, title = Resource === type ? type.marshal_dump : Resource.type_and_title(type&.to_s, title)
        Parser::Resource.at(Stringless::Host.ask(:find_resource, type, title.to_s))
      end
    end
  end

  module Util
    class TagSet < Set
      def join(*arguments) = to_a.join(*arguments)
      def to_yaml = to_a.to_yaml
    end
  end

  module Parser
    # A resource of the catalog.
    class Resource < Puppet::Resource
      Param = Struct.new(:name, :value)
      INSTANCES = {}

      def self.at(identity)
        identity && (INSTANCES[identity] ||= allocate.tap { |resource| resource.marshal_load(identity) })
      end

      def [](name) = Stringless::Host.ask(:parameter, marshal_dump, name.to_s)

      def []=(name, value)
        Stringless::Host.call(:set_parameter, marshal_dump, name.to_s, value)
      end
      alias set_parameter []=

      def keys = Stringless::Host.ask(:parameter_names, marshal_dump).map(&:to_sym)
      def include?(name) = keys.include?(name.to_sym)
      alias has_key? include?
      alias key? include?
      def parameters = keys.to_h { |key| [key, Param.new(key, self[key])] }
      def eachparam(&block) = parameters.each_value(&block)
      def to_hash = Stringless::Host.ask(:attributes, marshal_dump).transform_keys(&:to_sym)
      def name = self[:name] || title

      def tags = Util::TagSet.new(state['tags'])
      def tag(*names) = Stringless::Host.ask(:add_tags, marshal_dump, names.flatten.map(&:to_s))
      def tagged?(*names) = names.any? { |tag| tags.include?(tag.to_s.downcase) }
      %w[virtual exported file line kind].each { |key| define_method(key) { state[key] } }
      alias virtual? virtual
      alias exported? exported
      def builtin_type? = kind == 'compilable_type'
      alias builtin? builtin_type?
      def catalog = Compiler.current.catalog

      private

      def state = Stringless::Host.ask(:resource_state, marshal_dump)
    end

    class Compiler
      def self.current = @current ||= new

      def catalog = @catalog ||= Puppet::Resource::Catalog.new
      def node = @node ||= Node.new
      def loaders = @loaders ||= Pops::Loader::Loader.new
      def environment = Node::Environment.current
      def topscope = Scope.top
      def resources = catalog.resources
      def classlist = catalog.classes
      def newscope(parent, _options = nil) = (parent || topscope).newscope
      def findresource(...) = catalog.resource(...)
    end
  end

  module Pops
    module Evaluator
      module Runtime3ResourceSupport
        def self.find_resource_type_or_class(scope, name)
          found = scope.find_definition(name)
          found ||= Puppet::Resource::Type.from([nil, name]) if Stringless::Host.ask(:has_resource_type, name)
          found || scope.find_hostclass(name)
        end
      end
    end
  end
end
